// The builds that an edit concerns, but that verification did not see.
#pragma once

#include <string>
#include <vector>

#include "index/index.h"
#include "rewrite/plan.h"

namespace rehome {

/// A note such as "Not verified with LIB_HEADER_ONLY defined.", or none. It names the macros that
/// are tested around or within the new text, or around the definitions of the macros in it.
std::vector<std::string> notesOnConfigurations(const Change& change, const Index& index);

}  // namespace rehome
