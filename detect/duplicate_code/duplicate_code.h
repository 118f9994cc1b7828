// Detects duplicate-code: runs of statements that are equal but for local names and literals.
// copy_search finds the runs; this file decides how much of them is worth a function.
//
// Before:
//   int sum = 0; for (int a : xs) { if (a > 0) sum += a * 2; }
//   int all = 0; for (int b : ys) { if (b > 0) all += b * 3; }
// After:
//   int sum = weigh(xs, 2);
//   int all = weigh(ys, 3);
//
// Not reported: copies of under 25 tokens, a single statement, a list of like statements, and a
// run that a larger hint covers.
#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kDuplicateCode;

}  // namespace rehome
