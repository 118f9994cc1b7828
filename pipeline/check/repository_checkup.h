// What `doctor` says about git.
#pragma once

#include <vector>

#include "pipeline/status.h"

namespace rehome {

/// Reads the repository as the hook would, and looks whether git would run that hook.
std::vector<Checkup> examineRepository(const Path& root);

}  // namespace rehome
