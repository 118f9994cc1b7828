#include "index/syntax/token_view.h"

#include <algorithm>

#include "support/collections.h"

namespace rehome {

const Token& TokenView::operator[](std::size_t index) const {
  static const Token nothing;
  return index < size() ? tokens_[index] : nothing;
}

std::span<const Token> TokenView::in(TokenRange range) const {
  const TokenRange valid{std::min(range.begin, size()), std::min(range.end, size())};
  return tokens_.subspan(valid.begin, valid.size());
}

std::size_t TokenView::past(std::size_t index) const {
  const Token& token = (*this)[index];
  if (!isOneOf(token.text, {"(", "[", "{", "<"})) return index + 1;
  return partnerOf(tokens_, index, token == "<" ? index : size()) + 1;
}

TokenRange TokenView::inside(std::size_t open) const {
  const std::size_t close = partner(open);
  return close != SourceText::kNone && close > open ? TokenRange{open + 1, close} : TokenRange{};
}

Span TokenView::spanOf(TokenRange range) const {
  const std::span<const Token> tokens = in(range);
  if (!tokens.empty()) return {tokens.front().offset, tokens.back().end()};
  const Offset place = (*this)[range.begin].offset;
  return {place, place};
}

TokenRange rangeOf(Span span, const SourceText& text) {
  const std::size_t first = text.indexAt(span.begin);
  return {first, std::max(first, text.indexAt(span.end))};
}

}  // namespace rehome
