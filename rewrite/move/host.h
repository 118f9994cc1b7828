// What a move leaves in, or adds to, the host.
#pragma once

#include "rewrite/edit/includes.h"
#include "static_checks/move/move.h"

namespace rehome {

/// Replaces the old definition's body with a call of the moved method.
Plan planForwarder(const Move& move, const Evidence& evidence, Includes& includes);

/// Adds the accessors, the friend declaration or the labels that --widen asks for.
Plan planWidening(const Move& move, const Evidence& evidence, Includes& includes);

}  // namespace rehome
