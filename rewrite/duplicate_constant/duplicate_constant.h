// Plans duplicate-constant: declares the constant, and puts its name in the place of each literal.
//
// Before:
//   if (age > 86400) age -= 86400;
// After:
//   constexpr int kSecondsPerDay = 86400;
//   if (age > kSecondsPerDay) age -= kSecondsPerDay;
//
// Limits: only the smell's sites change. The same literal elsewhere, as in a macro or an array's
// bound, stays, and the plan's notes say where.
#pragma once

#include "rewrite/hint_planner.h"

namespace rehome {

Plan planDuplicateConstant(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
