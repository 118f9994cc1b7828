// The constructors of a new base class, and the lists of initialisers that call them.
#pragma once

#include "rewrite/draft.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/duplicate_class/duplicate_class.h"

namespace rehome {

/// The base's constructors, one line each: one for each set of shared fields that some constructor
/// initialises. Throws CannotEdit if two would have the same number of parameters.
std::vector<Text> baseConstructors(const DuplicateClass& duplicate, const std::string& file,
                                   int standard, Draft& draft);

/// Lets the constructor hand its values for shared fields to the base, which `baseName` spells.
void callBaseConstructor(const SimilarConstructor& constructor, const std::string& baseName,
                         Draft& draft);

}  // namespace rehome
