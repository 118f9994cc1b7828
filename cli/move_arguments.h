#pragma once

#include "static_checks/move.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace rehome {

/// The flags that shape a move, which `move` and `apply` share.
void addMoveOptions(CLI::App& command, MoveOptions& move);

}  // namespace rehome
