// Whether a call's receiver and arguments can be rearranged as a move needs.
#pragma once

#include <optional>
#include <string>

#include "static_checks/move/move.h"

namespace rehome {

struct Obstacle {
  RefusalCode code;
  std::string subject;
  std::optional<FlagOffer> offer{};
};

/// What keeps the argument from becoming the receiver, such as a conversion or a default value.
std::optional<Obstacle> obstacleInArgument(const Call& call, const Move& move,
                                           const Evidence& evidence);

/// An operand with side effects would be dropped, repeated, or evaluated at another time.
std::optional<Obstacle> obstacleInOrder(const Call& call, const FunctionFacts& caller,
                                        const Move& move, const Evidence& evidence);

/// True if the call, or the default argument, gives a literal null pointer as the receiver.
bool passesNull(const Reference& reference, const Move& move, const Evidence& evidence);

}  // namespace rehome
