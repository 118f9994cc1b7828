#pragma once

#include "cli/command.h"

namespace rehome {

Subcommand metricsCommand();
Subcommand measureCommand();

}  // namespace rehome
