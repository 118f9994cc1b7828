// From an order (see actions.h) to a workspace edit, or to the reasons against it.
#pragma once

#include "cli/console.h"
#include "cli/servers/lsp/workspace.h"

namespace rehome {

/// In a job: plans and verifies on the unsaved buffers, and writes nothing. Gives either `edit`,
/// `notes` and the hashes of the new `files`, or `refusal` and `retries`. Throws Error.
Json planOrder(const Json& order, const Path& root, const Workspace& workspace,
               const Reporter& reporter, Console& console);

}  // namespace rehome
