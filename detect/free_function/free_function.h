// Finds the methods that need nothing private of their class, and so could be free functions.
//
// Before:
//   class Order { int total() const; private: static int roundUp(int cents); };
// After, in order.cpp alone:
//   static int roundUp(int cents);
//
// A hint's site is the name in the method's definition.
//
// Limits: it reads only tokens, so a member that a macro uses for it goes unseen.
#pragma once

#include <string>

#include "detect/hint.h"

namespace rehome {

extern const HintDetector kFreeFunction;

/// Where such a method goes; empty for the global namespace.
std::string namespaceAround(const CatalogueClass& owner, const Catalogue& catalogue);

}  // namespace rehome
