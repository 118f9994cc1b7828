#pragma once

#include <span>

#include "cli/command.h"

namespace rehome {

/// In the order of --help.
std::span<const Subcommand> commands();

/// All of the program: reads the arguments, runs the command and reports any error.
ExitStatus runCommandLine(int count, const char* const* words);

}  // namespace rehome
