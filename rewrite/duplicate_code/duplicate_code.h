// Plans duplicate-code: extracts the first copy as a function, and replaces each copy by a call.
//
// Before:
//   int sum = 0; for (int a : xs) sum += a * 2;
//   int all = 0; for (int b : ys) all += b * 3;
// After:
//   static int weigh(const std::vector<int>& xs, int factor) { ...; return sum; }
//   int sum = weigh(xs, 2);
//   int all = weigh(ys, 3);
//
// Limits: all of the copies' functions must be constexpr, or none. What the statements use must be
// declared before the function's place, or in a header that it can include.
#pragma once

#include "rewrite/hint_planner.h"

namespace rehome {

Plan planDuplicateCode(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
