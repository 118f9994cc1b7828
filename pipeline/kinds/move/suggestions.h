// From a ranked candidate to the suggestion that users see, and back to the catalogue.
#pragma once

#include <string_view>

#include "pipeline/lookup/lookup.h"
#include "pipeline/suggestion.h"

namespace rehome {

constexpr std::string_view kMoveMethod = "move-method";

std::string idOfMove(const Candidate& candidate, const CatalogueClass& target,
                     const FactBase& facts);

/// The move to the candidate's first target, not yet labelled.
Suggestion suggestionOfMove(const Candidate& candidate, const Evidence& evidence);

/// Writes the action and the outcome for the first target.
void phraseMove(Suggestion& suggestion);

struct SuggestedMove {
  FoundMethod method;
  const CatalogueClass* target = nullptr;
};

/// For a move that was suggested for the code as the catalogue has it.
SuggestedMove moveOf(const Suggestion& suggestion, const Catalogue& catalogue);

}  // namespace rehome
