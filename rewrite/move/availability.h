// Whether all that a moved definition uses is there at another place. `travelling` are the
// file-local dependencies that would go with it.
#pragma once

#include <string>
#include <vector>

#include "rewrite/move/destination.h"

namespace rehome {

/// Empty if the definition would mean the same there.
std::string whyDefinitionDiffersAt(const Destination& destination, const Move& move,
                                   const std::vector<const MovedDependency*>& travelling,
                                   const Evidence& evidence);

/// True if the file would have to include more of the project's headers for it.
bool needsIncludesIn(const std::string& file, const Move& move,
                     const std::vector<const MovedDependency*>& travelling,
                     const Evidence& evidence);

}  // namespace rehome
