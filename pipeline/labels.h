#pragma once

#include <string>
#include <vector>

#include "pipeline/lookup.h"
#include "pipeline/suggestion.h"
#include "static_checks/move.h"

namespace rehome {

/// The files whose facts decide whether the method can move there, under its own name or a new one.
std::vector<std::string> filesConcerned(const FoundMethod& method, const CatalogueClass& target,
                                        const std::string& newName, const Index& index);
/// Their home units, without sources that the build leaves out.
std::vector<const Unit*> unitsConcerned(const FoundMethod& method, const CatalogueClass& target,
                                        const std::string& newName, const Index& index);

/// The one feasibility check, for a target that the facts may not even show.
Move checkMove(const FoundMethod& method, const CatalogueClass& target, MoveOptions options,
               const FactBase& facts, Session& session);

/// Gives the suggestion its label, its obstacles and the route that a move would really take.
void settle(Suggestion& suggestion, const FoundMethod& method, const CatalogueClass& target,
            Session& session);

}  // namespace rehome
