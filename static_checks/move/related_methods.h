#pragma once

#include <string>
#include <vector>

#include "static_checks/evidence.h"

namespace rehome {

/// The host's other methods that belong in the target too. They need nothing else of the host, and
/// are overloads, callers or callees of `method` or share a private helper with it. Those that
/// match an `ignored` pattern are left out.
std::vector<SymbolId> relatedMethodsOf(SymbolId method, SymbolId target,
                                       const std::vector<std::string>& ignored,
                                       const Evidence& evidence);

}  // namespace rehome
