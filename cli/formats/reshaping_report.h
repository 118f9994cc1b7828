#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/options.h"
#include "evaluation/studies/reshaping_study.h"

namespace rehome {

/// The report of `eval --kind extract-class` or `free-function`.
std::string renderReshapings(const std::string& kind, const std::vector<ReshapingCase>& cases,
                             Format format, const Console& console);

}  // namespace rehome
