// Where the same statements stand several times, before anything is checked.
#pragma once

#include <string>
#include <vector>

#include "detect/hint.h"

namespace rehome {

/// The fewest tokens of a copy. Below that, a call and a signature would save nothing.
constexpr std::size_t kFewestCopyTokens = 25;

struct CopyGroup {
  std::vector<Region> sites;  ///< Of one shape, in the order of files and text.
  std::size_t tokens = 0;     ///< The size of one copy.
  /// The sites' files, and those that declare their functions and classes.
  std::vector<std::string> files;
};

/// Parses only the files whose tokens suggest a copy of something in the wanted files.
std::vector<CopyGroup> findCopyGroups(const HintSearch& search);

}  // namespace rehome
