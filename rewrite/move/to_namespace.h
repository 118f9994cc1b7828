// Move to a namespace: prints the edit for a move whose target static_checks/move/to_namespace.h
// has made.
//
// A file-local function is defined above its first caller. Any other is declared in its header, and
// defined in that header's source or else where it was.
#pragma once

#include "rewrite/move/move.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/move/move_group.h"

namespace rehome {

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planMovesToNamespace(const MoveGroup& group, Strategy strategy, const Evidence& evidence);

}  // namespace rehome
