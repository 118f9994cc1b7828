#pragma once

#include "pipeline/kinds/kinds.h"

namespace rehome {

/// Methods that belong in the namespace of their class. The edit is an ordinary move.
SuggestionKind freeFunctionKind();

}  // namespace rehome
