// The constructors of a new base class, and the lists of initialisers that call them.
#pragma once

#include "rewrite/draft.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/duplicate_class/duplicate_class.h"

namespace rehome {

/// One line for each way in which the classes initialise the shared fields; none if they never
/// do. Throws CannotEdit if two of them could be taken for each other.
std::vector<Text> baseConstructors(const CommonBase& base, const std::string& file, int standard,
                                   Draft& draft);

/// Lets the constructor hand its values for shared fields to the base, which `baseName` spells.
void callBaseConstructor(const TwinConstructor& constructor, const std::string& baseName,
                         Draft& draft);

}  // namespace rehome
