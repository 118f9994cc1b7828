#include "index/syntax/source_text.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::size_t firstFrom(const std::vector<Token>& tokens, Offset offset) {
  const auto before = [&](const Token& token) { return token.offset < offset; };
  return std::partition_point(tokens.begin(), tokens.end(), before) - tokens.begin();
}

std::span<const Token> within(const std::vector<Token>& tokens, Span span) {
  const std::size_t first = firstFrom(tokens, span.begin);
  return std::span(tokens).subspan(first, std::max(first, firstFrom(tokens, span.end)) - first);
}

std::unordered_map<std::string_view, std::vector<Offset>> placesBySpelling(const SourceText& text) {
  std::unordered_map<std::string_view, std::vector<Offset>> places;
  for (const Token& token : text.tokens()) places[token.text].push_back(token.offset);
  return places;
}

std::size_t carriageReturnsIn(const SourceText& text) {
  return std::size_t(std::ranges::count(text.bytes(), '\r'));
}

}  // namespace

SourceText::SourceText(std::string bytes) : bytes_(std::move(bytes)) {
  for (const Token& token : lex(bytes_)) {
    (token.kind == TokenKind::Comment ? comments_ : tokens_).push_back(token);
  }
  lineStarts_.push_back(Offset(bytes_.size() - withoutByteOrderMark(bytes_).size()));
  for (Offset i = 0; i < size(); ++i) {
    const bool loneReturn = bytes_[i] == '\r' && bytes_[i + 1] != '\n';
    if (bytes_[i] == '\n' || loneReturn) lineStarts_.push_back(i + 1);
  }
}

const Token& SourceText::operator[](std::size_t index) const {
  static const Token nothing;
  return index < tokens_.size() ? tokens_[index] : nothing;
}

std::size_t SourceText::indexAt(Offset offset) const { return firstFrom(tokens_, offset); }
std::span<const Token> SourceText::tokensIn(Span span) const { return within(tokens_, span); }
std::span<const Token> SourceText::commentsIn(Span span) const { return within(comments_, span); }

std::span<const Offset> SourceText::placesOf(std::string_view spelling) const {
  const auto* places = lookUp(derived<placesBySpelling>(), spelling);
  return places != nullptr ? *places : std::span<const Offset>();
}

std::uint32_t SourceText::lineOf(Offset offset) const {
  const auto after = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
  return std::max(1U, std::uint32_t(after - lineStarts_.begin()));
}

Span SourceText::spanOfLine(std::uint32_t number) const {
  if (number == 0 || number > lineCount()) return {size(), size()};
  const Offset start = lineStarts_[number - 1];
  const std::string_view text = slice({start, nextLineStart(start)});
  return {start, start + Offset(std::min(text.size(), text.find_first_of("\r\n")))};
}

Offset SourceText::nextLineStart(Offset offset) const {
  const std::uint32_t number = lineOf(offset);
  return number < lineCount() ? lineStarts_[number] : size();
}

std::string_view SourceText::indentationAt(Offset offset) const {
  const std::string_view text = line(lineOf(offset));
  return text.substr(0, text.find_first_not_of(" \t"));
}

bool SourceText::startsLine(Offset offset) const {
  return lineStart(offset) + indentationAt(offset).size() >= offset;
}

std::string_view SourceText::lineEnd() const {
  return derived<carriageReturnsIn>() * 2 >= lineStarts_.size() ? "\r\n" : "\n";
}

Offset SourceText::leadingCommentStart(Offset offset) const {
  const Offset codeEnd = tokenBefore(offset).end();
  for (std::size_t i = firstFrom(comments_, offset); i > 0; --i) {
    const Token& comment = comments_[i - 1];
    const bool adjacent = lineOf(comment.end() - 1) + 1 >= lineOf(offset);
    if (comment.offset < codeEnd || !adjacent || !startsLine(comment.offset)) break;
    offset = comment.offset;
  }
  return offset;
}

}  // namespace rehome
