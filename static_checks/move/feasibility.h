// The one feasibility check, which both labels suggestions and guards edits.
#pragma once

#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

/// Finds what comes along, chooses a route for each method and lists every obstacle. The group can
/// move if there is none.
MoveGroup checkMoves(const std::vector<SymbolId>& methods, SymbolId target,
                     const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
