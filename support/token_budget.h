#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rehome {

/// A cautious guess at a language model's token count for source code.
std::size_t estimateTokens(std::string_view text);

/// The text, cut at a line's end and marked as cut if it exceeds the budget.
std::string fitToTokens(std::string_view text, std::size_t budget);

}  // namespace rehome
