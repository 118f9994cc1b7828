// Fields that move with the methods. That is possible only if each host owns exactly one target.
#pragma once

#include <optional>
#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

/// Puts into the group the fields that the options ask for. Returns the host's accessors of them,
/// which have to move too.
std::vector<SymbolId> chooseFields(MoveGroup& group, const MoveOptions& options,
                                   const Evidence& evidence);

/// Sorts the uses of each field into initialisers, those that move, and others.
void sortFieldUses(MoveGroup& group, const Evidence& evidence);

/// Decides each field's access and how it is initialised.
void decideFields(MoveGroup& group, const MoveOptions& options, const Evidence& evidence);

/// True if nothing uses the field but the group's methods, its accessors and its initialisers.
bool isUsedOnlyByGroup(const Symbol& field, const MoveGroup& group, const Evidence& evidence);

/// True if it does not matter when during construction the name is evaluated.
bool isPureInInitialiser(const Use& use, const FactBase& facts);
/// True if it also has the same value for every object.
bool namesConstant(const Use& use, const FactBase& facts);

/// `rate_(a, b)`, if the reference is such an entry of a constructor's list.
std::optional<FieldInitialiser> initialiserAt(const Reference& reference, const Evidence& evidence);

/// The definitions of those constructors that set every field themselves: none that delegates,
/// copies or is deleted.
std::vector<const FunctionFacts*> constructorsOf(const Symbol& owner, const Evidence& evidence);

}  // namespace rehome
