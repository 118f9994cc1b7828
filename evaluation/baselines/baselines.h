// The published rankers, given the methods that pass our filter. docs/evaluation.md says where each
// departs from its paper.
#pragma once

#include <map>
#include <vector>

#include "evaluation/baselines/listing.h"
#include "pipeline/session.h"

namespace rehome {

/// Every method and every retrieved target, all with one score.
Listing rankAtRandom(const std::vector<Candidate>& candidates);

Listing rankAsJDeodorant(const std::vector<Candidate>& candidates, const Evidence& evidence);

/// MM-assist before its language model: fifteen methods, and their targets, best first.
Listing rankAsMmAssist(const std::vector<Candidate>& candidates, const Evidence& evidence,
                       const ClassIndex& classes);

/// The published rule: the classes of an instance method's parameters and fields. Nothing for a
/// static or a free function, which may go anywhere.
std::optional<std::vector<const CatalogueClass*>> receiversOf(const Candidate& candidate);

}  // namespace rehome
