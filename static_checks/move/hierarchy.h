// A move up to a base class, or down to a derived one. `this` stays the object that it was.
#pragma once

#include "static_checks/evidence.h"
#include "static_checks/move/move.h"

namespace rehome {

/// True if the target is a base of the host.
bool movesUp(const Move& move, const FactBase& facts);

/// True if the body needs only what the target has, and every caller has a target at hand.
bool canMoveInHierarchy(const Move& move, const Evidence& evidence);

}  // namespace rehome
