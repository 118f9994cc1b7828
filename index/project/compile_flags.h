#pragma once

#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

/// A compiler's command line, reduced to what decides how a file parses.
struct CompileFlags {
  std::vector<std::string> options;  ///< Macros, language options and forced includes, in order.
  /// Each search path as one word, such as -I/abs/dir, in order.
  std::vector<std::string> searchPaths;
  std::string language;  ///< From -x, or "c++" for a C++ driver; else empty.
  std::string output;
  std::string inputCharset;  ///< From -finput-charset, unless it is UTF-8. Clang knows no other.
  std::vector<std::string>
      warnings;  ///< Such as -Wall, -Werror and -w. Only verification reads them.

  bool operator==(const CompileFlags&) const = default;
};

/// Keeps only flags from an allow-list, so that a database can neither load a plugin nor write a
/// file. Drops compiler wrappers, expands response files and makes paths absolute.
CompileFlags readCommandLine(const std::vector<std::string>& words, const Path& directory);

/// The folder of a word in `searchPaths`.
Path searchFolder(const std::string& word);

}  // namespace rehome
