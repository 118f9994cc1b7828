#pragma once

#include "cli/commands.h"

namespace rehome {

/// Reads the settings itself, because not even a fault in them may stop a commit.
ExitStatus runCheck(const Arguments& arguments, const Path& root, Console& console);

ExitStatus runHook(const Arguments& arguments, const Path& root, Console& console);

}  // namespace rehome
