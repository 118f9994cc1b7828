#pragma once

#include <vector>

#include "evaluation/studies/replay.h"
#include "pipeline/session.h"

namespace rehome {

/// Asks for the move as a user would, and takes the flags that rehome offers but for --widen. The
/// commit only tells what moved, never how. Nothing is written.
ReplayedMove attemptMove(const OracleMove& move, const std::vector<WrittenFile>& committed,
                         std::size_t mostUnits, Session& session);

}  // namespace rehome
