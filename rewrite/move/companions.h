// Moves the text of the types, constants and file-local functions that come along.
#pragma once

#include <string>
#include <vector>

#include "rewrite/draft.h"
#include "rewrite/move/destination.h"

namespace rehome {

/// Takes the host's out of it, and returns them as members of the target.
std::vector<Text> moveMemberCompanions(const MoveGroup& group, const std::string& indentation,
                                       Draft& draft);

/// Takes them out of their file, and returns the lines to put before the move's definition.
Text moveFileCompanions(const std::vector<const Companion*>& companions, const Move& move,
                        const Destination& destination, Draft& draft);

}  // namespace rehome
