// Finds a hint's places again in the earlier version, whatever was renamed or added since.
#pragma once

#include <vector>

#include "index/index.h"
#include "pipeline/check/earlier_version.h"
#include "support/place.h"

namespace rehome {

/// True if two of the present sites were among the former ones. A site is the same if it lies in
/// the same function, and has the same tokens but for names.
bool continuesSites(const std::vector<Region>& present, const Index& index,
                    const std::vector<Region>& former, EarlierVersion& version);

}  // namespace rehome
