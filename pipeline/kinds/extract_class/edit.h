#pragma once

#include "pipeline/edit.h"
#include "pipeline/kinds/move/request.h"

namespace rehome {

/// Checks and plans a move into a new class. It verifies just enough to know which plan to show.
ProposedEdit proposeClassExtraction(const MoveRequest& request, Session& session);

/// What stands in its way, judged on the index's facts.
Refusals obstaclesToClassExtraction(const MoveRequest& request, Session& session);

}  // namespace rehome
