#pragma once

#include "cli/chat/plain/clauses.h"
#include "cli/chat/request.h"

namespace rehome::plain {

/// Gives a command the operands and options that the clause holds for it.
ChatRequest requestFor(ChatVerb verb, const Clause& clause, const Context& context);

}  // namespace rehome::plain
