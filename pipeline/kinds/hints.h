#pragma once

#include <functional>
#include "detect/hint.h"
#include "pipeline/kinds/kinds.h"
#include "rewrite/hint_planner.h"

namespace rehome {

/// A kind of suggestion from a detector and a planner. Scope, ids, the language model's opinion,
/// names and verification are the same for all.
SuggestionKind hintKind(const HintDetector& detector, HintPlanner planner);

/// What `apply` will make of a hint, judged on the index's facts.
struct Prospect {
  Refusals obstacles;
  std::string outcome;  ///< Empty unless the edit does less than the detector proposed.
};

/// For a hint whose edit takes more than one planner.
struct HintEditor {
  std::function<Prospect(const Smell&, Session&)> foresee;
  /// The suggestion has its final name.
  std::function<ProposedEdit(const Suggestion&, const MoveOptions&, Session&)> propose;
};

SuggestionKind hintKind(const HintDetector& detector, const HintEditor& editor);

}  // namespace rehome
