// Questions about the receiver that both the decisions and the checks ask.
#pragma once

#include <vector>

#include "static_checks/move/move.h"

namespace rehome {

/// True for a use in a null test or an assertion that the edit removes.
bool isInRemovedTest(const ReceiverUse& receiver, const Move& move);

/// The receiver's uses in the definition, but for captures and removed tests.
std::vector<ReceiverUse> remainingReceivers(const Move& move, const Evidence& evidence);

/// True for a call that uses the receiver without naming it: of a forwarding accessor, or of a
/// moved method that has the same receiver.
bool usesReceiverIndirectly(const Use& use, const Move& move);

/// True if the receiver is a pointer parameter, or is reached through one.
bool startsAtPointerParameter(const Move& move);

/// The fields that lead to the receiver and could be made to point elsewhere.
std::vector<const Symbol*> pointerFieldsOnRoute(const Move& move, const Evidence& evidence);

/// True if the receiver is a pointer, or is reached through one.
bool passesThroughPointer(const Move& move, const Evidence& evidence);

}  // namespace rehome
