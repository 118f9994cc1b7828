#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand mineCommand();
Subcommand evalCommand();

}  // namespace rehome
