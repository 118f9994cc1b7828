#pragma once

#include <cstdint>

#include "cli/arguments.h"

namespace rehome {

enum class ExitStatus : std::uint8_t { Done = 0, Findings = 1, Failed = 2, Refused = 3 };

/// All of the program: reads the arguments, runs the command and reports any error.
ExitStatus runCommandLine(int count, const char* const* words);

}  // namespace rehome
