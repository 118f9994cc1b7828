// Plans broad-variable: moves the definition, removes its `extern` declarations, and drops the
// qualifiers of its uses.
//
// Before:
//   namespace ids { int last = 0; }
//   int nextId() { return ++ids::last; }
// After:
//   int nextId() {
//     static int last = 0;
//     return ++last;
//   }
//
// Limits: the type and the initialiser must use nothing that is declared after the new place, or in
// a file that it cannot include.
#pragma once

#include "rewrite/hint_planner.h"

namespace rehome {

Plan planBroadVariable(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
