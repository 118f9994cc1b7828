// A model's figures replace the static scores, so it first has to answer a briefing whose answer is
// known. A small model tends to take the first candidate with a high `accept`, whatever it is.
// Nothing in a single real reply would show that.
#pragma once

#include "prompts/advisor.h"

namespace rehome {

/// A made-up class. One of its methods is plainly misplaced, and neither it nor its target is
/// listed first.
const Briefing& screeningBriefing();

Trust trustAfter(const Opinion& ofScreening);

}  // namespace rehome
