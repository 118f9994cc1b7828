#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand indexCommand();
Subcommand doctorCommand();
Subcommand generateCommand();

}  // namespace rehome
