#pragma once

#include <string>
#include <vector>

#include "support/place.h"

namespace rehome {

/// Where a smell lies. It holds no pointer, so it can be checked again on the facts of other
/// parses.
struct Smell {
  std::vector<Region> sites;
  std::vector<std::string> files;  ///< Those whose facts the check needs.
  std::string name;                ///< For what the edit declares.
};

}  // namespace rehome
