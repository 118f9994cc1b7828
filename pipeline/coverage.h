// How much of what was asked about could be analysed. Without that, "nothing looks misplaced" would
// also be the answer for code that nobody looked at.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/search.h"

namespace rehome {

/// The files that were left out, or read only in part, for one reason.
struct CoverageGap {
  enum class Reason : std::uint8_t {
    Failed,
    Errors,
    Inactive,
    NotBuilt,
    Unsupported,
    Unreadable,
    Unwatched
  };

  Reason reason = Reason::Failed;
  std::size_t files = 0;
  std::string example;  ///< The first file, or its first error.
  std::string remedy;
  bool isPartlyRead = false;

  /// Such as "parse-errors".
  std::string_view name() const;
};

struct Coverage {
  std::size_t files = 0;     ///< The project's own that define functions.
  std::size_t analysed = 0;  ///< Those of them that are in no gap.
  std::vector<CoverageGap> gaps;
  bool wasGivenUp = false;  ///< A check that lets a commit through unseen.

  bool isComplete() const { return gaps.empty() && !wasGivenUp; }
  /// Such as "3 of 5 files analysed in full: 2 parsed with errors (a.cpp:1: ...)".
  std::string description() const;
};

/// Call it after the search. It starts no parse.
Coverage coverageOf(const Search& search, const Index& index);

/// For a search that looked at so many functions, and found nothing. Throws Error if there is code
/// in its scope, and none of it could be analysed.
void requireSomeCoverage(const Coverage& coverage, std::size_t functionsSeen);

}  // namespace rehome
