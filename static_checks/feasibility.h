// The one feasibility check, which both labels suggestions and guards edits.
#pragma once

#include "static_checks/move.h"

namespace rehome {

/// Chooses a route and lists every obstacle on it. The move is feasible if there is none.
Move checkMove(SymbolId method, SymbolId target, const MoveOptions& options,
               const Evidence& evidence);

}  // namespace rehome
