#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand moveCommand();
Subcommand extractCommand();
Subcommand inlineCommand();
Subcommand applyCommand();
Subcommand undoCommand();

}  // namespace rehome
