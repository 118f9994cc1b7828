#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// Describes and checks the move on each route in turn. Returns the first without a refusal, else
/// the one whose refusals are the easiest to overcome.
Move chooseRoute(const Move& start, const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
