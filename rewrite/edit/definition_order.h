// Keeps the definitions of a class's methods in the order of their declarations.
#pragma once

#include <string>
#include "static_checks/evidence.h"

namespace rehome {

/// Of the class's definitions in the file, that of the nearest method which is declared above the
/// offset. Null if there is none outside an #if.
const FunctionFacts* definitionToFollow(SymbolId owner, Offset declaration, const std::string& file,
                                        const Evidence& evidence);

}  // namespace rehome
