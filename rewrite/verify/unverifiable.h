#pragma once

#include "index/index.h"
#include "rewrite/plan.h"

namespace rehome {

/// Refuses a change whose effect no parse can show: to a file that Clang misreads, that has a hard
/// link or whose flags are missing, and to a header, if a source is unreadable or unparsed code
/// already uses a new name. dialects.h and type_sizes.h add their reasons.
Refusals unverifiableParts(const Change& change, const Index& index);

}  // namespace rehome
