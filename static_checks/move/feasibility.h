// The one feasibility check, which both labels suggestions and guards edits.
#pragma once

#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

/// Finds the dependencies that move too, chooses a route for each method and checks every hazard.
/// The group can move if it has no refusals.
MoveGroup checkMoves(const std::vector<SymbolId>& methods, SymbolId target,
                     const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
