#pragma once

#include "pipeline/edits/edit.h"
#include "pipeline/kinds/move/request.h"

namespace rehome {

/// Checks and plans a move. It verifies just enough to know which plan to show. A refused one has a
/// change only if the options ask for a best effort.
ProposedEdit proposeMove(const MoveRequest& request, Session& session);

/// Facts from thorough parses of all that the request concerns.
FactBase readThoroughly(const MoveRequest& request, ProposedEdit& edit, const Index& index);

}  // namespace rehome
