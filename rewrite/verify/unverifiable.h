#pragma once

#include "index/index.h"
#include "rewrite/plan.h"

namespace rehome {

/// Refuses a change whose effect no parse can show: to a file that Clang misreads or that has a
/// hard link, or to a header, if a source is unreadable or unparsed code already uses a new name.
Refusals unverifiableParts(const Change& change, const Index& index);

}  // namespace rehome
