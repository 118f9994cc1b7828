#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand suggestCommand();
Subcommand explainCommand();

}  // namespace rehome
