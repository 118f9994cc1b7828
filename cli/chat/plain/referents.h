// Referents that take several words, or rest on what was said before.
#pragma once

#include "cli/chat/plain/terms.h"

namespace rehome::plain {

/// Makes one term of each of "the first two", "1 to 3", "lines 6-9 of a.cpp", "this class" and
/// "total in Order".
void joinReferents(Terms& terms, const Context& context);

}  // namespace rehome::plain
