#pragma once

#include <string>
#include <string_view>

namespace rehome {

/// Indentation and blank lines cost tokens, and the braces say the same.
std::string withoutLayout(std::string_view source);

/// The first sentence of a comment, or its first words, without the comment's marks.
std::string gistOf(std::string_view comment);

}  // namespace rehome
