// Moves the text of the types, constants and file-local functions that come along.
#pragma once

#include <string>
#include <vector>

#include "rewrite/draft.h"
#include "rewrite/move/destination.h"

namespace rehome {

/// Removes the dependencies that are members of the host, and returns their text for the target.
std::vector<Text> moveMemberDependencies(const MoveGroup& group, const std::string& indentation,
                                         Draft& draft);

/// Removes file-local dependencies from their file, and returns the lines to put before the moved
/// definition.
Text moveFileDependencies(const std::vector<const MovedDependency*>& dependencies, const Move& move,
                          const Destination& destination, Draft& draft);

}  // namespace rehome
