// Detects broad-variable: a variable at namespace scope that only one function, class or source
// file uses.
//
// Before:
//   int lastId = 0;
//   int nextId() { return ++lastId; }
// After:
//   int nextId() { static int lastId = 0; return ++lastId; }
//
// Not reported: a variable that is exported, has C linkage, lies in a public header, or is named in
// a file that the build does not compile, or in more than five and not by one class alone.
// Constants score lower than state, and lower still in a list of other constants.
#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kBroadVariable;

}  // namespace rehome
