// Finds the text before a header that could give its changed functions another meaning.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "index/clang/preprocessing.h"
#include "index/syntax/directives.h"
#include "rewrite/verify/header_change.h"

namespace rehome {

/// How much of a file a unit has read at some point.
struct ReadPart {
  static constexpr Offset kWhole = Offset(-1);

  Offset end = kWhole;
  Hash view = 0;  ///< OpenedFile::view.
  bool isSystem = false;
};

using ReadParts = std::map<std::string, ReadPart>;

/// What the unit has read when it comes to the code of `opened[file]`, and all that this includes.
/// With an index beyond the end, all that it reads.
ReadParts readBefore(const Preprocessed& unit, std::size_t file);

/// Finds tokens of some sort, and the macros that may expand to one.
class TokenSearch {
 public:
  using Test = std::function<bool(const std::string& path, const SourceText&, std::size_t index)>;

  /// The standard library is only searched for `libraryWords`.
  TokenSearch(const Sources& sources, Test test, HeaderChange::Words libraryWords = {})
      : sources_(&sources), test_(std::move(test)), libraryWords_(std::move(libraryWords)) {}

  /// Such a token in `parts` that `wider` lacks, as FILE:LINE; empty if there is none.
  std::string oneBeyond(const ReadParts& parts, const ReadParts& wider);
  /// All such tokens in the code of one of the parts.
  std::vector<Offset> allIn(const std::string& path, const ReadParts& parts);

 private:
  void learnMacrosOf(const ReadParts& parts);
  bool matches(const std::string& path, const SourceText& text, std::size_t index) const;
  Offset firstIn(const std::string& path);

  const Sources* sources_;
  Test test_;
  HeaderChange::Words libraryWords_;
  HeaderChange::Words macros_;
  std::map<std::string, std::vector<Directive>> definitions_;
  std::map<std::string, Offset> firsts_;
};

/// For a declaration of a name that the functions look up, a using-directive, and an operator.
TokenSearch searchForRivals(const HeaderChange& change, bool warnsOfShadows,
                            const Sources& sources);

}  // namespace rehome
