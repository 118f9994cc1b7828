#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand mcpCommand();
Subcommand lspCommand();

}  // namespace rehome
