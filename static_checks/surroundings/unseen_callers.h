#pragma once

#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// The places where the function may be called, though no parse shows it: in an inactive branch, a
/// macro, or a file outside the build. Those within the `harmless` regions are left out.
Refusals unseenCallersOf(const FunctionFacts& declaration, const std::vector<Region>& harmless,
                         const Evidence& evidence);

}  // namespace rehome
