#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kDuplicateCode;

}  // namespace rehome
