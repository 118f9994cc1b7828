// The parts that a type is made of, and the walk over them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "index/clang/clang.h"

namespace rehome::clang {

/// The members and bases of a class. libclang shows none for an instantiated class, so those of the
/// nearest template or partial specialisation stand in.
std::vector<CXCursor> declarationsIn(CXType type);

/// The bases and then the fields of a class, in the order in which braces initialise them.
std::vector<CXType> subobjectsOf(CXType record);

/// The template arguments that are types: int for `std::array<int, 3>`.
std::vector<CXType> typeArgumentsOf(CXType type);

/// Canonical, and without array bounds: int for `int[2][3]`.
CXType elementTypeOf(CXType type);

/// The answer for one part of a type. `Inside` leaves it to the part's own parts.
enum class Found : std::uint8_t { No, Yes, Inside };

/// True if the judge says `Yes` to the type or to a part of it at any depth. The judge sees each
/// type once: canonical, and without qualifiers or array bounds.
bool searchParts(CXType whole, const std::function<std::vector<CXType>(CXType)>& partsOf,
                 const std::function<Found(CXType)>& judge);

}  // namespace rehome::clang
