// From an id back to its suggestion.
#pragma once

#include <string>
#include <vector>

#include "pipeline/session.h"
#include "pipeline/suggestion.h"
#include "pipeline/suggestion_id.h"

namespace rehome {

/// The suggestion with that id, as the code is now. Throws Error if the id is
/// ambiguous, or if the code has changed.
Suggestion recall(Session& session, const SoughtId& id);

/// Notes what was shown, so that `recall` is quicker and keeps a name that a model chose.
void remember(const std::vector<Suggestion>& shown, Session& session);

}  // namespace rehome
