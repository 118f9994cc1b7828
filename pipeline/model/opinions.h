// The stages in which a language model reorders what static analysis has ranked.
#pragma once

#include <vector>

#include "pipeline/session.h"

namespace rehome {

/// Lets the model rank one host's best candidates. Those that it passes over are removed, unless
/// `keepRejected`. If the model fails, nothing changes.
void critique(std::vector<Candidate>& candidates, bool keepRejected, Session& session);

/// Lets the model rank one candidate's targets. False if it wants none of them.
bool chooseTarget(Candidate& candidate, Session& session);

}  // namespace rehome
