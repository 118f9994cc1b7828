#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace CLI {
class Option;
}  // namespace CLI

namespace rehome {

CLI::Option* addNameOption(CLI::App& command, std::string& name, const std::string& help);

/// The flags that shape a move, which `move` and `apply` share.
void addMoveOptions(CLI::App& command, MoveOptions& move);

/// --unverified, for a command that has --diff.
void addBestEffortOption(CLI::App& command, MoveOptions& move);

/// If none of the suggestions moves a method, a flag that shapes a move is an Error, and one that
/// only permits something gets a warning.
void checkMoveFlags(const MoveOptions& move, std::span<const Suggestion> suggestions,
                    Console& console);

}  // namespace rehome
