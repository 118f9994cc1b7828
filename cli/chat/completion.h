#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/catalogue/catalogue.h"

namespace rehome {

/// The commands, classes, methods or paths that begin with the line's last word, sorted. A name may
/// leave out its leading scopes, and is completed one scope at a time.
std::vector<std::string> completionsOf(std::string_view line, const Catalogue& catalogue);

}  // namespace rehome
