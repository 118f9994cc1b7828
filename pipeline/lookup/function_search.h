#pragma once

#include <vector>

#include "pipeline/lookup/lookup.h"
#include "pipeline/search.h"

namespace rehome {

/// Looks only at these functions, and lists their candidates however weak. Throws Error for one
/// without a body.
Search searchOfFunctions(const std::vector<FoundMethod>& methods, Session& session);

}  // namespace rehome
