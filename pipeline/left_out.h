// The code in a scope that rehome passes over because it is not the project's own.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "index/catalogue/catalogue.h"

namespace rehome {

struct LeftOut {
  std::string path;  ///< A file, or a folder with none of the project's own code.
  std::size_t files = 0;
  std::string reason;  ///< Such as "copyright Acme Inc".
};

/// What lies under the paths, the largest first. Tests and what the user excluded are no news, and
/// are not listed.
std::vector<LeftOut> leftOutUnder(const std::vector<std::string>& paths,
                                  const Catalogue& catalogue);

/// "another party's code (copyright Acme Inc)"
std::string describeRoleOf(const CatalogueFile& file);

}  // namespace rehome
