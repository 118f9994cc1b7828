#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand chatCommand();

}  // namespace rehome
