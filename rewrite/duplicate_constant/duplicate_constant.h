#pragma once

#include "rewrite/hint_planner.h"

namespace rehome {

Plan planDuplicateConstant(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
