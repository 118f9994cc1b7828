// A unit may have been parsed for another target than the build's, or without a flag that libclang
// rejects. Its `#if` branches are then treated as those of any other configuration. But its types
// may differ too: `int64_t` is `long` here, and `long long` there. This finds the edits whose
// result depends on that.
#pragma once

#include "index/index.h"
#include "rewrite/plan.h"

namespace rehome {

Refusals dependenceOnTypeSizes(const Change& change, const Units& units);

}  // namespace rehome
