// What a language model's word does to a ranking.
#pragma once

#include <vector>

#include "pipeline/selector.h"

namespace rehome {

/// Rescores the findings, which start with the briefing's candidates, and puts the best first. An
/// empty opinion changes nothing.
///
/// A pick's confidence is the model's `accept`, raised somewhat for a move. A higher static score
/// lifts it a little, and a lower one never lowers it. What the model passed over falls below all
/// of its picks.
void heed(const Opinion& opinion, const Briefing& briefing, std::vector<Finding>& findings);

/// For another target of a method that the model picked.
double logOddsIfPassedOver(double logOdds);

}  // namespace rehome
