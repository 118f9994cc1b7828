#pragma once

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kBroadVariable;

}  // namespace rehome
