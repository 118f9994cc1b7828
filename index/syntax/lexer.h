// C++ tokens as they are written, before preprocessing. It reads what a compiler never sees:
// inactive branches, macro bodies, and files that have no compile command.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "support/place.h"

namespace rehome {

enum class TokenKind : std::uint8_t { Punctuation, Word, Number, Quoted, Comment };

struct Token {
  std::string_view text;
  Offset offset = 0;
  TokenKind kind = TokenKind::Punctuation;
  bool inDirective = false;
  bool startsDirective = false;

  Offset end() const { return offset + Offset(text.size()); }
  Span span() const { return {offset, end()}; }
  bool operator==(std::string_view other) const { return text == other; }
  /// A word that is not a keyword.
  bool isName() const;
};

/// Never fails. `>>` comes as two tokens, and the `<name>` of an include as one.
std::vector<Token> lex(std::string_view text);

/// The index of the bracket that pairs with tokens[index], or `none`.
std::size_t partnerOf(std::span<const Token> tokens, std::size_t index, std::size_t none);

}  // namespace rehome
