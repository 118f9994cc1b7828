#pragma once

#include <string>
#include <vector>

#include "static_checks/evidence.h"

namespace rehome {

/// The host's methods that belong with this one in the target: they need nothing else of the host,
/// and are tied to it by their name, by a call or by a private helper. `ignored` is as for the
/// filter.
std::vector<SymbolId> relatedMethodsOf(SymbolId method, SymbolId target,
                                       const std::vector<std::string>& ignored,
                                       const Evidence& evidence);

}  // namespace rehome
