// Edits that are planned, but of which nothing is verified yet.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "pipeline/edits/edit.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move_options.h"

namespace rehome {

/// The first plan for the suggestion. A verified edit may have to take a more cautious one.
ProposedEdit draftSuggestion(const Suggestion& suggestion, const MoveOptions& options,
                             Session& session);

struct DraftDiffs {
  std::map<std::string, std::string> byId;
  std::size_t untried = 0;  ///< Suggestions that can be applied, but came after the limit.
};

/// For the first `most` that can be applied. Each costs parses of the units that it edits.
DraftDiffs draftDiffs(const std::vector<Suggestion>& suggestions, std::size_t most,
                      Session& session);

}  // namespace rehome
