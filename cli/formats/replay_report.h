#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/options.h"
#include "evaluation/studies/replay.h"

namespace rehome {

/// As text, Markdown or JSON.
std::string renderReplay(const std::vector<ReplayCase>& cases, Format format,
                         const Console& console);

}  // namespace rehome
