// Whether including a header does more than declare. Nothing is linked when an edit is verified, so
// a definition that a unit gains or loses with an #include would go unnoticed.
#pragma once

#include <string>
#include "static_checks/evidence.h"

namespace rehome {

/// False only if it is seen to define no variable but constants, and no function but inline ones.
/// A header from outside the project is trusted.
bool mayEmitDefinitions(const std::string& header, const Evidence& evidence);

/// True if a second source that includes it would define something for a second time.
bool servesOneSourceOnly(const std::string& header, const Evidence& evidence);

}  // namespace rehome
