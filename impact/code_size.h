// The metrics that a function's own text gives. docs/impact.md defines them.
#pragma once

#include <cstddef>

#include "index/catalogue/outline.h"

namespace rehome {

/// Of one function, or the sums of several.
struct CodeSize {
  std::size_t functions = 0;
  std::size_t lines = 0;
  std::size_t complexity = 0;
  double volume = 0;

  CodeSize& operator+=(const CodeSize& more);
  CodeSize& operator-=(const CodeSize& fewer);
  /// From the means for a function, of which there must be one at least.
  double maintainability() const;
};

/// From its name to its closing brace, as written: macros are not expanded.
CodeSize sizeOf(const FunctionOutline& function, const SourceText& text);

/// Of all the functions that the text defines.
CodeSize sizeOf(const SourceText& text);

}  // namespace rehome
