// Lists with commas: arguments, parameters, captures, bases and a constructor's initialisers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// It decides which brackets keep a comma from separating two items.
enum class ListOf : std::uint8_t {
  Declarations,    ///< (), [], {} and <>, as in `std::map<int, int> a, int b`.
  Expressions,     ///< (), [] and {}, because `a < b, c > d` may be two comparisons.
  MacroArguments,  ///< () alone, as the preprocessor has it.
};

/// The indices of the commas that separate the list's items.
std::vector<std::size_t> separatorsIn(TokenView tokens, TokenRange list, ListOf items);
/// The items, without their commas. An empty list has none.
std::vector<TokenRange> itemsIn(TokenView tokens, TokenRange list, ListOf items);

/// `rate_(a, b)` or `Base<int>{a}`.
struct WrittenInitialiser {
  TokenRange name;
  Span whole;
  Span arguments;  ///< Between the brackets.
};

/// The initialisers of the constructor whose name is the token at `name`.
std::vector<WrittenInitialiser> initialisersOf(TokenView tokens, std::size_t name);

}  // namespace rehome
