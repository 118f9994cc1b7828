// Several suggestions as one edit.
#pragma once

#include <vector>
#include "pipeline/edits/edit.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move_options.h"

namespace rehome {

/// Plans each on the result of those before it. The whole is verified once, and undone at once.
/// The suggestions must be of the code as it is now.
ProposedEdit planSuggestions(const std::vector<Suggestion>& given, const MoveOptions& options,
                             Session& session);

}  // namespace rehome
