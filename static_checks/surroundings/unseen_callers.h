#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// The places where the function may be called, though no parse shows it: in an inactive branch, a
/// macro, or a file outside the build. Those within the `harmless` regions are left out.
Refusals unseenCallersOf(const FunctionFacts& declaration, const std::vector<Region>& harmless,
                         const Evidence& evidence);

/// True if a template calls something of that name on an object whose class it does not know.
bool mayBeCalledBack(const Symbol& method, const Evidence& evidence);

/// How to let rehome see the arguments that a macro such as `assert` discards.
std::string adviceToEnable(std::string_view macro, const Evidence& evidence);

}  // namespace rehome
