#pragma once

#include <string>
#include "pipeline/edits/edit.h"
#include "static_checks/move/move_options.h"

namespace rehome {

/// Checks and plans putting a function's body in the place of each call. Throws Error.
ProposedEdit proposeInlining(const std::string& function, const MoveOptions& options,
                             Session& session);

}  // namespace rehome
