#pragma once

#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// The places where `__func__`, `__LINE__` and their like would give another value if the code
/// moved. Assertions and logs may, and are left out.
Refusals selfDescriptionsIn(const FunctionFacts& code, const Evidence& evidence);

}  // namespace rehome
