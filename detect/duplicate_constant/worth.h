// What speaks for or against a constant. Most repeated literals read best as they are.
#pragma once

#include <cstddef>

#include "detect/acceptance.h"
#include "detect/duplicate_constant/literal_groups.h"
#include "static_checks/evidence.h"

namespace rehome {

/// `everywhere` counts the literal's places in all that was searched, the group's among them.
NamedSignals signalsOfLiterals(const SameMeaning& group, std::size_t everywhere,
                               const Evidence& evidence);

}  // namespace rehome
