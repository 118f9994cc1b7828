#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/measure/measure.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace rehome {

/// The flags of `metrics` and `measure`.
struct ImpactArguments {
  bool withMethods = false;
  std::string patch;
  std::vector<std::string> between;
  MeasureRequest request;
  std::optional<double> failAbove;
};

void addImpactCommands(CLI::App& app, std::vector<std::string>& operands,
                       ImpactArguments& arguments);

}  // namespace rehome
