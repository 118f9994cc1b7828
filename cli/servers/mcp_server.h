// `rehome mcp`: the tools of cli/tools/, over the Model Context Protocol.
#pragma once

#include "cli/console.h"
#include "cli/options.h"

namespace rehome {

/// Serves on stdin and stdout until the input ends. The settings are read anew for each call.
void serveMcp(const Path& root, const FlagValues& flags, Console& console);

}  // namespace rehome
