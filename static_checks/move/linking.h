// Whether code that changes its file is still linked into every program that calls it. Only the
// compilation database tells, by the library or program that each source is built into.
#pragma once

#include <string>
#include "static_checks/evidence.h"

namespace rehome {

/// Why a definition that stands in `origin` cannot go to the source; empty if it can.
std::string obstacleToLinking(const Symbol& function, const std::string& origin,
                              const std::string& source, const Evidence& evidence);

}  // namespace rehome
