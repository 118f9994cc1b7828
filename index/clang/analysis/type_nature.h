// What objects of a type are like, as far as it matters to who may copy them or end their life.
#pragma once

#include "index/clang/analysis/effects.h"

namespace rehome::clang {

bool isReferenceType(CXType type);
bool isArrayType(CXType type);
bool isDependentType(CXType type);
/// Canonical, and without a reference or qualifiers.
CXType bareTypeOf(CXType type);

/// A standard class that owns its contents and nothing else, such as a string or a vector.
bool isLibraryValue(CXType type);
/// A standard view, iterator or duration.
bool isLibraryHandle(CXType type);
/// True if a value of the type could point to an object that it does not own.
bool canHoldPointer(CXType type);
/// True if making an object could leave its address somewhere: in itself, or in a list of such.
bool mayKeepItsAddress(CXType type);
/// True for an array or an aggregate whose initialiser list takes each number by its value.
bool copiesItsInitialisers(CXType type);
/// True if nobody could tell when an object of the type is destroyed.
bool endsQuietly(CXType type, Effects& effects);

}  // namespace rehome::clang
