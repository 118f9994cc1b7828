#pragma once

#include <functional>
#include "detect/hint.h"
#include "pipeline/kinds/kinds.h"
#include "rewrite/hint_planner.h"

namespace rehome {

/// A kind of suggestion from a detector and a planner. Scope, ids, the language model's opinion,
/// names and verification are the same for all.
SuggestionKind hintKind(const HintDetector& detector, HintPlanner planner);

/// For a hint whose edit takes more than one planner.
struct HintEditor {
  /// Judged on the index's facts.
  std::function<Refusals(const Smell&, Session&)> obstacles;
  /// The suggestion has its final name.
  std::function<ProposedEdit(const Suggestion&, const MoveOptions&, Session&)> propose;
};

SuggestionKind hintKind(const HintDetector& detector, const HintEditor& editor);

}  // namespace rehome
