#pragma once

#include "cli/commands.h"

namespace rehome {

ExitStatus runMetrics(const Arguments& arguments, const Configuration& configuration,
                      Console& console);
ExitStatus runMeasure(const Arguments& arguments, const Configuration& configuration,
                      Console& console);

}  // namespace rehome
