#pragma once

#include <vector>

#include "index/catalogue/outline.h"

namespace rehome {

/// The lines under NOLINT(rehome), NOLINTNEXTLINE(rehome) and NOLINTBEGIN(rehome) comments.
std::vector<LineRange> suppressedLines(const SourceText& text);

}  // namespace rehome
