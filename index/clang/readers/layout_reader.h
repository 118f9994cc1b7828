// Finds the code that could tell if a class gained, lost or reordered its fields.
#pragma once

#include <vector>

#include "index/clang/symbol_table.h"

namespace rehome::clang {

/// Reads all of the unit's own code, and the instantiations that it calls. A use of a class counts
/// for every class within it too: `sizeof(Line)` depends on the layout of Point.
std::vector<LayoutUse> readLayoutUses(TranslationUnit& unit, SymbolTable& symbols);

}  // namespace rehome::clang
