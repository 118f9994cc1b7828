// Which expressions have the same value wherever they stand, and where C++ demands a constant.
#pragma once

#include "index/clang/analysis/effects.h"

namespace rehome::clang {

bool hasKnownInteger(CXCursor variable);

/// True if the initialisation names nothing that could change, and runs no code that matters.
bool isQuiet(const Node& node, Effects& effects);
/// The same, but that it may read the numbers in local variables.
bool isQuietButForLocals(const Node& node, Effects& effects);

/// The same as isQuiet, but that it may call constructors which only store what they are given.
bool isQuietButForValues(const Node& node, Effects& effects);

/// True if a call is known to return, whatever state its object is in. `return low_ + size();`
/// does; a loop, a division, a pointer that is followed or `at(0)` may not.
bool alwaysReturns(CXCursor method);

/// True in an array's bound, a template's argument, a case label and the like.
bool needsConstant(const Node& expression, const SourceText& text);

}  // namespace rehome::clang
