// What the preprocessor alone can tell about a unit, for about a tenth of the time of a parse.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "index/facts.h"
#include "index/project/compile_database.h"
#include "support/place.h"

namespace rehome {

struct PreprocessRequest {
  const Unit* unit = nullptr;
  std::vector<std::string> names;       ///< The identifiers to look for.
  std::vector<std::string> headers;     ///< The files to give a view of.
  std::vector<std::string> macroNames;  ///< Their definitions count as a part of each view.
};

/// One time that the preprocessor opened a file.
struct OpenedFile {
  std::string path;
  /// Its index in Preprocessed::opened. The source file, and what -include brings, have their own.
  std::uint32_t includer = 0;
  Offset directive = 0;  ///< A place within the #include.
  Hash skipped = 0;      ///< Of the branches of its #if groups that are left out.
};

struct Preprocessed {
  /// False after an error, or if the code defines, undefines or tests one of the names as a macro.
  bool isReliable = false;
  std::vector<OpenedFile> opened;  ///< In order.
  /// Wherever the compiler would meet one of the names, also as the result of a macro or of `##`.
  std::vector<Place> mentions;
  /// For each header, a hash of its skipped branches and of the macros that it expands. Units with
  /// equal views get the same tokens from it.
  std::vector<Hash> views;
};

struct PreprocessResult {
  Preprocessed preprocessed;
  std::vector<Dependency> inputs;  ///< See clang::TranslationUnit::inputs.
};

/// It belongs in a worker process. `overlay` has texts that stand in for files.
PreprocessResult preprocess(const PreprocessRequest& request, const Path& root,
                            std::map<std::string, std::string> overlay);

}  // namespace rehome
