#pragma once

#include <string>
#include <vector>

#include "support/place.h"

namespace rehome {

/// Where a smell lies. It holds no pointer into facts, so a planner can check it again after a new
/// parse.
struct Smell {
  std::vector<Region> sites;
  std::vector<std::string> files;  ///< The files whose facts the check needs.
  std::string name;                ///< The name of what the edit declares.
  bool changesLayout = false;      ///< The edit concerns every unit that includes a site.
};

}  // namespace rehome
