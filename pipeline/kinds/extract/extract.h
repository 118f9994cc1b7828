// Extract Method as a kind of suggestion. Where the statements work on another class, the
// suggestion also moves the new function there.
#pragma once

#include "pipeline/kinds/kinds.h"

namespace rehome {

SuggestionKind extractKind();

}  // namespace rehome
