#pragma once

#include "cli/command.h"

namespace rehome {

/// Runs until /quit or the end of the input. An error or Ctrl-C ends only its own step.
ExitStatus runChat(const Arguments& arguments, const Settings& settings, Console& console);

}  // namespace rehome
