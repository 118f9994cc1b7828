// The baselines that ask a language model.
#pragma once

#include "evaluation/baselines/listing.h"
#include "pipeline/kinds/move/ranking.h"

namespace rehome {

/// Has the model choose among MM-assist's methods and targets, without our evidence. `shortlist` is
/// sorted.
Listing askAsMmAssist(Listing shortlist, const Evidence& evidence, Session& session);

/// Shows the model the host's source and nothing else, and counts what it makes up in `usage`.
/// Throws if the model cannot be reached at all.
Listing askBareModel(const HostRanking& ranking, const Evidence& evidence, Session& session,
                     LlmUsage& usage);

}  // namespace rehome
