#pragma once

#include "pipeline/edit.h"
#include "pipeline/lookup.h"
#include "static_checks/move.h"

namespace rehome {

/// Checks and plans a move. It verifies just enough to know which plan to show.
ProposedEdit proposeMove(Session& session, const FoundMethod& method, const CatalogueClass& target,
                         const MoveOptions& options);

}  // namespace rehome
