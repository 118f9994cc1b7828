// Whether a field can be read once, before a call, in place of each time that the body names it.
#pragma once

#include "static_checks/evidence.h"

namespace rehome {

/// False only if nothing that the function does or calls can change the field: by its name, through
/// an alias, by overwriting an object that holds it, or from another thread.
bool mayChangeDuring(const Symbol& field, const FunctionFacts& function, const Evidence& evidence);

/// False only if the function is known to write nothing but its own locals, in any configuration.
bool mayWriteMemory(const FunctionFacts& function, const Evidence& evidence);

/// True if the field has a default initialiser, or every constructor sets it.
bool isAlwaysInitialised(const Symbol& field, const Evidence& evidence);

}  // namespace rehome
