// What `doctor` says about a project's build.
#pragma once

#include <vector>

#include "pipeline/status.h"

namespace rehome {

Checkup examineDatabase(const Index& index);

/// Parses a few of the units, with flags as unlike as may be. The faults of those that are already
/// loaded count too.
Checkup examineParsing(const std::vector<const Unit*>& units, Index& index);

}  // namespace rehome
