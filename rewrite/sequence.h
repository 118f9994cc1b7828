// Joins an edit with a second one that was planned on its result. The joined text remembers where
// each byte stood before both, so that one verification covers the two.
#pragma once

#include <optional>
#include "rewrite/plan.h"

namespace rehome {

struct PlannedChange {
  Plan plan;  ///< Of a joined edit, all but Plan::edits.
  Change change;
};

PlannedChange followedBy(const PlannedChange& first, const PlannedChange& second);

/// Where the text at a place stands after the change; nothing if the change deletes it.
std::optional<Place> placeAfter(const Change& change, const Place& place);

/// The same refusal at its line before the change, or at the nearest old text above it.
Refusal refusalBefore(const Change& change, Refusal refusal, const Sources& sources);

}  // namespace rehome
