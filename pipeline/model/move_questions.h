// The two questions about moves: which methods, and then to which class. The session must have an
// advisor.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pipeline/selector.h"

namespace rehome {

/// The findings stand for `candidates`, which are of one host.
std::optional<Opinion> askWhichMethods(std::span<const Finding> findings,
                                       const std::vector<Candidate>& candidates, Session& session);

/// Puts the candidate's targets in the model's order, and rescores its finding. False if the model
/// wants none of them.
bool askWhichTarget(Finding& finding, Candidate& candidate, Session& session);

}  // namespace rehome
