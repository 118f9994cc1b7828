#pragma once

#include "static_checks/move/move_options.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace rehome {

CLI::Option* addNameOption(CLI::App& command, std::string& name, const std::string& help);

/// The flags that shape a move, which `move` and `apply` share.
void addMoveOptions(CLI::App& command, MoveOptions& move);

/// --unverified, for a command that has --diff.
void addBestEffortOption(CLI::App& command, MoveOptions& move);

}  // namespace rehome
