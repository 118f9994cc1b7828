#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/place.h"

namespace rehome {

/// One file's part of a patch that `git apply` and `patch -p1` accept. The bytes stay as they are.
std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after);

std::string diffOfNewFile(const std::string& path, std::string_view content);

/// Whole lines of one text, and the lines that replace them in the next.
struct LineChange {
  Span before;
  Span after;
};

/// In the order of the text.
std::vector<LineChange> lineChanges(std::string_view before, std::string_view after);

/// The numbers of the lines of `after` that `before` lacks.
std::vector<std::uint32_t> addedLines(std::string_view before, std::string_view after);

}  // namespace rehome
