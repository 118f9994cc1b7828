// Where the same statements stand several times, before anything is checked.
#pragma once

#include <string>
#include <vector>

#include "detect/hint.h"

namespace rehome {

/// The fewest tokens of a copy. A call and a signature would be no shorter than less.
constexpr std::size_t kFewestCloneTokens = 25;

struct CloneGroup {
  std::vector<Region> sites;       ///< Of one shape, in the order of files and text.
  std::size_t tokens = 0;          ///< Of one.
  std::vector<std::string> files;  ///< With those that declare their functions and classes.
};

/// Only files whose tokens promise a copy of something in the wanted files are parsed.
std::vector<CloneGroup> findCloneGroups(const HintSearch& search);

}  // namespace rehome
