// C++ tokens as they are written, before preprocessing. It reads what a compiler never sees:
// inactive branches, macro bodies, and files that have no compile command.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rehome {

/// A position in a file, in bytes.
using Offset = std::uint32_t;

struct Span {
  Offset begin = 0;
  Offset end = 0;

  Offset size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool contains(Offset offset) const { return begin <= offset && offset < end; }
  bool contains(Span inner) const { return begin <= inner.begin && inner.end <= end; }
  auto operator<=>(const Span&) const = default;
};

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
