#pragma once

#include "cli/chat/plain/clauses.h"

namespace rehome::plain {

/// Fills in a clause from its terms. The word before a referent, such as "to", gives its role.
void assignRoles(Clause& clause);

}  // namespace rehome::plain
