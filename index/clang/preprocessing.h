// What the preprocessor alone can tell about a unit, for about a tenth of the time of a parse.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "index/clang/inputs.h"
#include "index/project/compile_database.h"
#include "support/place.h"

namespace rehome {

struct PreprocessRequest {
  const Unit* unit = nullptr;
  std::vector<std::string> names;       ///< The identifiers to look for.
  std::vector<std::string> macroNames;  ///< Those to give the definitions of.
};

/// One time that the preprocessor opened a file.
struct OpenedFile {
  std::string path;
  /// Its index in Preprocessed::opened. The source file, and what -include brings, have their own.
  std::uint32_t includer = 0;
  Offset directive = 0;  ///< A place within the #include.
  bool isSystem = false;
  /// A hash of its skipped branches and, but for a system header, of the macros that it expands.
  /// Units with equal views get the same tokens from it.
  Hash view = 0;
};

struct DefinedMacro {
  std::string name;
  Hash definition = 0;
  bool operator==(const DefinedMacro&) const = default;
};

struct Preprocessed {
  /// False after an error, or if the code defines, undefines or tests one of the names as a macro.
  bool isReliable = false;
  std::vector<OpenedFile> opened;  ///< In order.
  /// Wherever the compiler would meet one of the names, also as the result of a macro or of `##`.
  std::vector<Place> mentions;
  std::vector<DefinedMacro> macros;  ///< By the flags, or outside system headers.
  Hash askedMacros = 0;              ///< Of the definitions of PreprocessRequest::macroNames.
};

struct PreprocessResult {
  Preprocessed preprocessed;
  ParseInputs inputs;
};

/// It belongs in a worker process. `overlay` has texts that stand in for files.
PreprocessResult preprocess(const PreprocessRequest& request, const Path& root,
                            std::map<std::string, std::string> overlay);

}  // namespace rehome
