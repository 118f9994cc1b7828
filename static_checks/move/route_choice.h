#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// Tries the routes in order. Gives the first without an obstacle, else the one with the least.
Move settleRoute(const Move& start, const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
