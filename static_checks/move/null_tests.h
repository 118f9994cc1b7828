#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// `this` is never null, so the leading assertions that say so of the receiver go. If it is
/// `assumed` not to be null, so do the guards against that, and its other tests become constants.
void dropNullTests(Move& move, bool assumed, const Evidence& evidence);

}  // namespace rehome
