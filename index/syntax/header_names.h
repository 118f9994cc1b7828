#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/source_text.h"

namespace rehome {

struct HeaderName {
  std::string name;
  /// True for `#include "a.h"`: if a.h lies beside the includer, no other folder is searched.
  bool prefersNeighbour = false;
  /// False for `#define CONFIG "a.h"`, which an #include elsewhere may or may not use.
  bool isIncluded = true;
};

/// All that a text says about the files it may bring in, in every branch of every #if.
struct HeaderNames {
  std::vector<HeaderName> names;
  std::vector<std::string> macros;  ///< CONFIG, for `#include CONFIG`.
  /// True for `#include PATH_OF(a)` and `import shop;`, where the text names no file.
  bool isOpenEnded = false;
};

/// Reads #include, #include_next, #import, __has_include and #define, and their like in other
/// languages: SWIG's `%include "a.h"` and Cython's `extern from "a.h"`.
HeaderNames headerNamesIn(const SourceText& text);

/// True if the text defines the macro as anything but `"a.h"` or `<a.h>`.
bool computesMacro(const SourceText& text, std::string_view macro);

}  // namespace rehome
