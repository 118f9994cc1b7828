#pragma once

#include <string>
#include <vector>

namespace rehome {

/// The words of a command for cl or clang-cl, with the flags that matter as GCC spells them.
std::vector<std::string> fromMicrosoftSpelling(const std::vector<std::string>& words);

}  // namespace rehome
