#pragma once

#include "cli/commands.h"

namespace rehome {

ExitStatus runMine(const Arguments& arguments, const Configuration& configuration,
                   Console& console);
ExitStatus runEval(const Arguments& arguments, const Configuration& configuration,
                   Console& console);

}  // namespace rehome
