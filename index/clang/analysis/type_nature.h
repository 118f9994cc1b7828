// What objects of a type are like, as far as it matters to who may copy them or end their life.
#pragma once

#include <functional>

#include "index/clang/analysis/effects.h"

namespace rehome::clang {

bool isReferenceType(CXType type);
bool isDependentType(CXType type);
/// Canonical, and without a reference or qualifiers.
CXType bareTypeOf(CXType type);

/// A standard class that owns its contents and nothing else, such as a string or a vector.
bool isLibraryValue(CXType type);
/// A standard view, iterator or duration.
bool isLibraryHandle(CXType type);
/// True if the predicate holds for a member of a project's class that is the type or a part of it.
bool anyMemberOfParts(CXType type, const std::function<bool(CXCursor)>& predicate);
/// True if a value of the type could point to an object that it does not own.
bool canHoldPointer(CXType type);
/// True if a pointer could be stored through this pointer or iterator, as through a `char**`.
bool leadsToPointer(CXType type);
/// A function, a pointer to one, or a class with `operator()`.
bool isCallable(CXType type);
/// True if it is or holds a standard string, container or smart pointer.
bool ownsMemory(CXType type);
bool holdsUniquePointer(CXType type);
/// True if `T x{Temporary()};` may keep the temporary alive, in a reference or an initializer_list.
bool canExtendTemporary(CXType type);
/// True if the type, or an element of it, has a constructor that the project wrote.
bool runsProjectCodeWhenMade(CXType type);
/// True if such a constructor takes a pointer or a reference, other than to copy.
bool takesAddressWhenMade(CXType type);
/// True if `T x; x = value;` does the same as `T x = value;`.
bool canBeAssignedLater(CXType type);
/// Before C++17, a copy that may be elided is a call that names no constructor.
bool isElidedCopy(const Node& call);
/// True if making an object could leave its address somewhere: in itself, or in a list of such.
bool mayKeepItsAddress(CXType type);
/// True if a move does more than hand over the fields, or destroying what it leaves behind does
/// more than free memory. A constructor or destructor without a body here is taken to do no more.
bool showsMoves(CXType type);
/// True if a const object of the type can still change.
bool hasMutablePart(CXType type);
/// True for an array or an aggregate whose initialiser list takes each number by its value.
bool copiesItsInitialisers(CXType type);
/// True if destroying an object is known to do nothing but free its own memory. Not so for a shared
/// owner, a custom deleter or allocator, a std::function, and an incomplete or dependent type.
bool endsQuietly(CXType type, Effects& effects);

}  // namespace rehome::clang
