#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand moveCommand();
Subcommand extractCommand();
Subcommand applyCommand();
Subcommand undoCommand();

}  // namespace rehome
