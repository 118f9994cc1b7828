// The words of a typed line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

using Words = std::vector<std::string>;

struct TypedWord {
  std::string text;  ///< Without its quotes.
  std::size_t offset = 0;
  bool isQuoted = false;
};

/// Splits at spaces, but not inside quotes or a parameter list. An apostrophe within a word is no
/// quote.
std::vector<TypedWord> splitLine(std::string_view line);

/// The places in a list that a word such as "2", "#2", "1-3" or "1,4" stands for; else none.
Words numbersIn(std::string_view word);

/// Empty unless it could be a part of a list.
Words numbersBetween(std::size_t first, std::size_t last);

}  // namespace rehome
