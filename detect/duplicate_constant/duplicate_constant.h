// Detects duplicate-constant: a literal that stands several times with one meaning, or that has the
// value of a visible constant. The commoner the value, the more its surroundings must agree.
//
// Before:
//   if (retries > 5) fail();            while (retries < 5) retry();            int columns = 5;
// After:
//   if (retries > kMaxRetries) fail();  while (retries < kMaxRetries) retry();  int columns = 5;
//
// Not reported: 0, 1, 2, 0.5, characters, formats and patterns, lists in braces, case labels, and
// literals in functions that are mostly tables.
#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kDuplicateConstant;

}  // namespace rehome
