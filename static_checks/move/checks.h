// The steps that settle one method on one route. Each reads what the earlier ones settled, and adds
// its refusals.
#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// What ties the method, or bars the target, on any route. Finds the declaration and the
/// definition.
void checkEnds(Move& move, const Evidence& evidence);

/// Finds what the target has of its own, and what the calls of other moved methods need.
void checkEquivalents(Move& move, const MoveOptions& options, const Evidence& evidence);

/// What becomes `this` must be one object that exists throughout the call.
void checkReceiver(Move& move, const MoveOptions& options, const Evidence& evidence);

/// Settles how the body reaches the host, and whether it needs the host at all.
void checkHostState(Move& move, const MoveOptions& options, const Evidence& evidence);
/// Has the callers supply the one or two values that the body reads, if that is all it needs.
bool passValuesOnly(Move& move, const Evidence& evidence);

void settleConstness(Move& move, const Evidence& evidence);

/// The text of the method must mean the same in another place.
void checkBody(Move& move, const Evidence& evidence);

/// The target's header must be able to name what the signature names.
void checkReachability(Move& move, const Evidence& evidence);

/// The new member must not take over, or hide, what its name meant.
void checkName(Move& move, const Evidence& evidence);

/// Accounts for every reference. Settles the sites, the forwarder and the access.
void checkCallers(Move& move, const MoveOptions& options, const Evidence& evidence);
/// Looks for calls where no parse could.
void checkUnseenCallers(Move& move, const Evidence& evidence);

}  // namespace rehome
