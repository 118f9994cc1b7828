// Whether a variable outside any function may change its file, or be copied for each unit.
#pragma once

#include "static_checks/evidence.h"

namespace rehome {

/// False only if it is file-local, never changes and nothing keeps its address, so that any copy
/// will do.
bool hasState(const Symbol& variable, const Evidence& evidence);

/// False only if it does not matter when, among the globals of its source, it is made and
/// destroyed.
bool dependsOnInitialisationOrder(const Symbol& variable, const Evidence& evidence);

}  // namespace rehome
