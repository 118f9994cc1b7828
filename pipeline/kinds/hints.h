#pragma once

#include "detect/hint.h"
#include "pipeline/kinds/kinds.h"
#include "rewrite/hint_planner.h"

namespace rehome {

/// A kind of suggestion from a detector and a planner. Scope, ids, the language model's opinion,
/// names and verification are the same for all.
SuggestionKind hintKind(const HintDetector& detector, HintPlanner planner);

}  // namespace rehome
