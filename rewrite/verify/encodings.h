#pragma once

#include "rewrite/plan.h"

namespace rehome {

/// Refuses a change that copies text beyond ASCII between a file in UTF-8 and one that is not, such
/// as one in Latin-1. No editor could show both halves of the result.
Refusals mixedEncodings(const Change& change, const Sources& sources);

}  // namespace rehome
