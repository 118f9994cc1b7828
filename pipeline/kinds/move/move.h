// Move Method as a kind of suggestion. ranking.h finds the moves, labels.h says whether each can be
// applied, and edit.h plans one.
#pragma once

#include "pipeline/kinds/kinds.h"

namespace rehome {

SuggestionKind moveKind();

}  // namespace rehome
