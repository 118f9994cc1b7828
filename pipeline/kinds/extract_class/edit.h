#pragma once

#include <cstdint>

#include "pipeline/edits/edit.h"
#include "pipeline/kinds/hints.h"
#include "pipeline/kinds/move/request.h"

namespace rehome {

/// A user names exactly what should move. A suggestion's cluster is only a guess.
enum class Members : std::uint8_t { All, ThoseThatCanMove };

/// Checks and plans a move into a new class. It verifies just enough to know which plan to show.
ProposedEdit proposeClassExtraction(const MoveRequest& request, Members members, Session& session);

/// It has obstacles only if most of the members cannot move.
Prospect foreseeClassExtraction(const MoveRequest& request, Session& session);

}  // namespace rehome
