#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/project/relocation.h"
#include "support/os/files.h"

namespace rehome {

/// What -fopenmp becomes. With the flag itself, libclang would hide the statements under each
/// `#pragma omp`, so only verification passes it, to look for errors.
constexpr std::string_view kOpenMpMacro = "-D_OPENMP=201511";

/// A compiler's command line, reduced to what decides how a file parses.
struct CompileFlags {
  std::vector<std::string> options;  ///< Macros, language options and forced includes, in order.
  /// Each search path as one word, such as -I/abs/dir, in order.
  std::vector<std::string> searchPaths;
  std::string language;  ///< From -x, or "c++" for a C++ driver; else empty.
  std::string output;
  std::string inputCharset;  ///< From -finput-charset, unless it is UTF-8. Clang knows no other.
  std::vector<std::string>
      warnings;             ///< Such as -Wall, -Werror and -w. Only verification reads them.
  std::string compiler;     ///< A name or an absolute path. It is never run.
  std::string precompiled;  ///< From -include-pch. It is never loaded.
  /// The flags that change what the same code does, such as -fwrapv, whether a parse needs them or
  /// not. They are sorted.
  std::vector<std::string> dialect;
  std::string missingFile;  ///< A response file that does not exist, with flags that nobody knows.
  bool needsNewerStandard = false;  ///< Its -std= is for Clang's sake, and the build's is older.

  bool operator==(const CompileFlags&) const = default;
};

/// Keeps only flags from an allow-list, so that a database can neither load a plugin nor write a
/// file. Drops compiler wrappers, expands response files and makes paths absolute.
CompileFlags readCommandLine(const std::vector<std::string>& words, const Path& directory,
                             const Relocation& relocate = {});

/// The folder of a word in `searchPaths`.
Path searchFolder(const std::string& word);

/// The words for `options` that make a unit begin with this header.
std::vector<std::string> forcedInclude(const std::string& header);

/// True for the name of a forced include among the `options`.
inline bool isForcedHeader(std::string_view option) { return !option.starts_with('-'); }

inline bool isStandardOption(std::string_view option) { return option.starts_with("-std="); }

bool isMicrosoftCompiler(std::string_view program);

}  // namespace rehome
