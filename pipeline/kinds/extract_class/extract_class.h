#pragma once

#include "pipeline/kinds/kinds.h"

namespace rehome {

SuggestionKind extractClassKind();

}  // namespace rehome
