// The base of the syntax layer. The files beside it read small pieces of C++ from tokens, such as a
// qualified name or a list, so that no check or planner has to count tokens itself.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "index/syntax/lexer.h"
#include "index/syntax/source_text.h"

namespace rehome {

/// Token indices, the end excluded.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool empty() const { return end <= begin; }
  std::size_t size() const { return empty() ? 0 : end - begin; }
  bool operator==(const TokenRange&) const = default;
};

/// Borrowed tokens that are safe to index: any index out of range gives an empty token.
class TokenView {
 public:
  TokenView(std::span<const Token> tokens) : tokens_(tokens) {}
  TokenView(const std::vector<Token>& tokens) : tokens_(tokens) {}
  TokenView(const SourceText& text) : tokens_(text.tokens()) {}

  std::size_t size() const { return tokens_.size(); }
  TokenRange all() const { return {0, size()}; }
  const Token& operator[](std::size_t index) const;
  std::span<const Token> in(TokenRange range) const;

  /// The index of the bracket that pairs with this one, or SourceText::kNone.
  std::size_t partner(std::size_t index) const {
    return partnerOf(tokens_, index, SourceText::kNone);
  }
  /// The index after the token, or after the brackets that it opens. A `<` without a partner is a
  /// comparison. Any other bracket without one runs to the end.
  std::size_t past(std::size_t index) const;
  /// The tokens between the bracket at `open` and its partner; none if it has no partner.
  TokenRange inside(std::size_t open) const;
  /// From the first token's start to the last one's end. An empty range gives an empty span.
  Span spanOf(TokenRange range) const;

 private:
  std::span<const Token> tokens_;
};

/// The tokens that start within the span.
TokenRange rangeOf(Span span, const SourceText& text);

}  // namespace rehome
