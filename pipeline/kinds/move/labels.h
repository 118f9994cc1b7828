#pragma once

#include <string>
#include <vector>

#include <optional>
#include "pipeline/kinds/move/request.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move_group.h"

namespace rehome {

/// The files whose facts decide whether the request can be met.
std::vector<std::string> filesConcerned(const MoveRequest& request, const Index& index);
/// Their home units, without sources that the build leaves out.
std::vector<const Unit*> unitsConcerned(const MoveRequest& request, const Index& index);

/// The one feasibility check, for a target that the facts may not even show.
MoveGroup checkMoves(const MoveRequest& request, const FactBase& facts, Session& session);

/// The facts, in which a namespace that the request names is a target too.
FactBase withTarget(const MoveRequest& request, const FactBase& facts, Session& session);

/// Nothing unless the build does not compile a part of the request, or its flags are guesses that
/// fail.
std::optional<Refusal> whyFactsFallShort(const MoveRequest& request, const FactBase& facts,
                                         Session& session);

/// The group's refusals, each with the flags that are known to overcome it.
Refusals refusalsOf(const MoveGroup& group, const MoveRequest& request, const FactBase& facts,
                    Session& session);

/// Gives the suggestion its label, its obstacles, what moves with it, and the route that a move
/// would really take.
void labelMove(Suggestion& suggestion, const FoundMethod& method, const CatalogueClass& target,
               Session& session);

}  // namespace rehome
