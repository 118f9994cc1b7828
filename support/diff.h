#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

/// One file's part of a patch that `git apply` and `patch -p1` accept. The bytes stay as they are.
std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after);

std::string diffOfNewFile(const std::string& path, std::string_view content);

/// The numbers of the lines of `after` that `before` lacks.
std::vector<std::uint32_t> addedLines(std::string_view before, std::string_view after);

}  // namespace rehome
