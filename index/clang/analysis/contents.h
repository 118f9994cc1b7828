// What an object holds, and what follows from that for code that handles it as a whole.
#pragma once

#include <cstdint>
#include <vector>

#include "index/clang/analysis/effects.h"

namespace rehome::clang {

/// Whether the object that a smart pointer owns counts as its content.
enum class Pointees : std::uint8_t { Excluded, Included };

/// The type, and at any depth its bases, fields, elements and template arguments. Each is canonical
/// and listed once. `std::vector<Line>` gives the vector, its allocator, Line, Point and int.
std::vector<CXType> contentsOf(CXType type, Pointees pointees = Pointees::Excluded);

/// The type without references, pointers and array bounds: Point for `const Point* (&)[2]`.
CXType innermostTypeOf(CXType type);

/// True if it is known that making, copying, assigning and destroying such an object affects
/// nothing else, and that a library which is handed one has no other code to call.
bool isInert(CXType type, Effects& effects);

}  // namespace rehome::clang
