#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand suggestCommand();
Subcommand explainCommand();
Subcommand reviewCommand();

}  // namespace rehome
