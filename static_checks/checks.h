// The steps of checkMove. Each reads what the earlier ones settled, and adds its refusals.
#pragma once

#include "static_checks/move.h"

namespace rehome {

/// What becomes `this` must be one object that exists throughout the call. Settles constness.
void checkReceiver(Move& move, const Evidence& evidence);

/// Settles how the body reaches the host, and whether it needs the host at all.
void checkHostState(Move& move, const MoveOptions& options, const Evidence& evidence);

/// The text of the method must mean the same in another place.
void checkBody(Move& move, const Evidence& evidence);

/// The target's header must be able to name what the signature names.
void checkReachability(Move& move, const Evidence& evidence);

/// The new member must not take over, or hide, what its name meant.
void checkName(Move& move, const Evidence& evidence);

/// Accounts for every occurrence of the name. Settles the sites, the forwarder and the access.
void checkCallers(Move& move, const Evidence& evidence);

}  // namespace rehome
