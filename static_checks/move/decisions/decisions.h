// The steps that describe one method's move, in the order in which they run. Each reads what the
// earlier ones wrote. A `find` step writes Move::found, and a `decide` step writes Move::decided.
// They leave it to checks/ to say whether the result is safe.
#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// The declaration and the definition. Either stays null if the facts lack it.
void findDeclarations(Move& move, const Evidence& evidence);

/// Keeps a forwarder for a method that may be called by its name, such as a Qt slot.
void decideForwarderForName(Move& move, const MoveOptions& options, const Evidence& evidence);

/// Takes the route, and with it whether the method is static.
void decideRoute(Move& move, const Route& route, const Evidence& evidence);

/// Where the text spells the receiver.
void findReceivers(Move& move, const Evidence& evidence);

/// Which of the host's members become the target's own. It alone also writes the verdict, since a
/// --map either is assumed to hold or cannot be used at all.
void decideEquivalents(Move& move, const MoveOptions& options, const Evidence& evidence);

/// A call of another moved method needs from the host whatever that method is given.
void findUsesForCallees(Move& move, const Evidence& evidence);

/// `this` is never null, so leading assertions about the receiver go. If the user assumes that it
/// is not null, so do the guards against that, and its other tests become constants.
void decideNullTests(Move& move, const Evidence& evidence);

/// The receiver's parameter goes, unless it starts a chain and has other uses too.
void decideDroppedParameter(Move& move, const Evidence& evidence);

/// Whether a null receiver would have crashed the old body too.
void findDereferences(Move& move, const Evidence& evidence);

/// An optional step: the callers supply the one or two values that the body reads, in place of the
/// host. False, and the move is to be discarded, if the body needs more than that.
bool decideToPassValues(Move& move, const Evidence& evidence);

/// How the body reaches each member that is hidden from the target, and whether it needs the host.
void decideHostAccess(Move& move, const MoveOptions& options, const Evidence& evidence);

/// The method is const unless it changes the receiver.
void decideConstness(Move& move, const Evidence& evidence);

/// Which references are rewritten, and whether a forwarder stays for the others.
void decideCallSites(Move& move, const Evidence& evidence);

/// Public, unless only the target's own code calls it.
void decideAccess(Move& move, const Evidence& evidence);

}  // namespace rehome
