#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand checkCommand();
Subcommand hookCommand();

}  // namespace rehome
