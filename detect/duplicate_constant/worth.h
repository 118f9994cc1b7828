// What speaks for or against a constant. Most repeated literals read best as they are.
#pragma once

#include "detect/acceptance.h"
#include "detect/duplicate_constant/literal_groups.h"
#include "static_checks/evidence.h"

namespace rehome {

NamedSignals signalsOfLiterals(const SameMeaning& group, const Evidence& evidence);

}  // namespace rehome
