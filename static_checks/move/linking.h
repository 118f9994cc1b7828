// Whether code that changes its file is still linked into every program that calls it. Only the
// compilation database tells, by the library or program that each source is built into.
#pragma once

#include <string>
#include "static_checks/evidence.h"

namespace rehome {

/// Why a definition that stands in `origin` cannot go to the source; empty if it can.
std::string obstacleToLinking(const Symbol& function, const std::string& origin,
                              const std::string& source, const Evidence& evidence);

/// True for what a shared library offers to other programs, and for the members of such a class.
bool leavesItsLibrary(const Symbol& symbol, const Evidence& evidence);

/// A function or a variable that the body needs, at any depth of code in headers, and that a shared
/// library would keep to itself. Null if there is none.
const Symbol* unexportedUseIn(const FunctionFacts& code, const Evidence& evidence);

}  // namespace rehome
