// Whether code of a shared library still links when other programs compile it, as they do once it
// stands in a header or is inlined into them.
#pragma once

#include <string>
#include <vector>
#include "static_checks/evidence.h"

namespace rehome {

/// True for what a shared library offers to other programs, and for the members of such a class.
bool leavesItsLibrary(const Symbol& symbol, const Evidence& evidence);

/// Something that the code may need, named or not, and that is neither exported by its own library,
/// nor standard, nor defined in a header and without state. What lies in a header that was not read
/// counts too. Null if there is none.
const Symbol* unexportedNeedOf(const FunctionFacts& code, const Evidence& evidence);

/// Why a function cannot go from its source to a header; empty if it can.
std::string obstacleToPublishing(const FunctionFacts& code, const Evidence& evidence);

/// The headers that those two would read for code in the file.
std::vector<std::string> headersBehind(const std::string& file, const Catalogue& catalogue,
                                       const IncludeGraph& graph);

}  // namespace rehome
