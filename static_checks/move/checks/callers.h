// What keeps one reference to the method from being rewritten.
#pragma once

#include <optional>

#include "static_checks/move/checks/call_operands.h"
#include "static_checks/move/move.h"

namespace rehome {

/// Nothing if the reference can call the moved method directly.
std::optional<Obstacle> obstacleToRewriting(const Reference& reference, const Move& move,
                                            const Evidence& evidence);

}  // namespace rehome
