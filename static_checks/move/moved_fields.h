// Data members that go with the methods, which needs each host to have exactly one target.
#pragma once

#include <optional>
#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

/// Puts into the group the fields that the options ask for. Returns the host's accessors of them,
/// which have to move too.
std::vector<SymbolId> chooseFields(MoveGroup& group, const MoveOptions& options,
                                   const Evidence& evidence);

/// Settles their initialisers and their other uses. The first move gets the refusals.
void checkFields(MoveGroup& group, const MoveOptions& options, const Evidence& evidence);

/// The host must own its one target, which nothing may replace, share or lay out by hand.
void checkOwnership(Move& move, const Symbol& way, const Evidence& evidence);

/// --with-field, if the member is a field that nothing but moved code uses.
std::optional<FlagOffer> fieldOffer(const Symbol& member, const Move& move,
                                    const Evidence& evidence);

/// `rate_(a, b)`, if the reference is such an entry of a constructor's list.
std::optional<FieldInitialiser> initialiserAt(const Reference& reference, const Evidence& evidence);

/// The definitions of those constructors that set every field themselves: none that delegates,
/// copies or is deleted.
std::vector<const FunctionFacts*> constructorsOf(const Symbol& owner, const Evidence& evidence);

}  // namespace rehome
