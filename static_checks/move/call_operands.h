// Whether a call's receiver and arguments can be rearranged as a move needs.
#pragma once

#include <optional>
#include <string>

#include "static_checks/move/move.h"

namespace rehome {

struct Obstacle {
  RefusalCode code;
  std::string subject;
};

/// In the argument that becomes the receiver, or leads to it.
std::optional<Obstacle> obstacleInArgument(const Call& call, const Move& move,
                                           const Evidence& evidence);

/// An operand with side effects would be dropped, repeated, or evaluated at another time.
std::optional<Obstacle> obstacleInOrder(const Call& call, const Move& move,
                                        const Evidence& evidence);

/// Against the user's word. A forwarder would only follow that pointer too.
bool passesNull(const Reference& reference, const Move& move, const Evidence& evidence);

}  // namespace rehome
