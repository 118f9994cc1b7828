#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "index/syntax/lexer.h"

namespace rehome {

/// A file's bytes with its tokens and lines.
class SourceText {
 public:
  /// Stands for "no such token". Indexing with it, or any index out of range, gives an empty token.
  static constexpr std::size_t kNone = std::size_t(-1) / 2;

  explicit SourceText(std::string bytes);
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  std::string_view bytes() const { return bytes_; }
  Offset size() const { return Offset(bytes_.size()); }
  std::string_view slice(Span span) const { return bytes().substr(span.begin, span.size()); }

  /// Every token but the comments.
  const std::vector<Token>& tokens() const { return tokens_; }
  const std::vector<Token>& comments() const { return comments_; }
  const Token& operator[](std::size_t index) const;
  /// The index of the first token that starts at or after the offset.
  std::size_t indexAt(Offset offset) const;
  const Token& tokenAt(Offset offset) const { return (*this)[indexAt(offset)]; }
  const Token& tokenBefore(Offset offset) const { return (*this)[indexAt(offset) - 1]; }
  std::span<const Token> tokensIn(Span span) const;
  std::span<const Token> commentsIn(Span span) const;
  /// Where the tokens with this spelling begin, in rising order.
  std::span<const Offset> placesOf(std::string_view spelling) const;
  /// The index of the bracket that pairs with this one, of (), [], {} or <>.
  std::size_t partner(std::size_t index) const { return partnerOf(tokens_, index, kNone); }

  /// Counted from 1.
  std::uint32_t lineOf(Offset offset) const;
  std::uint32_t lineCount() const { return std::uint32_t(lineStarts_.size()); }
  /// A line by number, without its line end. One that does not exist is empty, and lies at the end.
  Span spanOfLine(std::uint32_t number) const;
  std::string_view line(std::uint32_t number) const { return slice(spanOfLine(number)); }
  Offset lineStart(Offset offset) const { return lineStarts_[lineOf(offset) - 1]; }
  Offset nextLineStart(Offset offset) const;
  std::string_view indentationAt(Offset offset) const;
  bool startsLine(Offset offset) const;
  /// "\r\n" if most lines end so, else "\n".
  std::string_view lineEnd() const;

  /// Where the comments directly above the line at the offset begin; the offset if there are none.
  Offset leadingCommentStart(Offset offset) const;

  /// `derive(*this)`, worked out only once. It is for what takes a walk through the whole file,
  /// such as its style of indentation.
  template <auto derive>
  const auto& derived() const {
    using Result = std::invoke_result_t<decltype(derive), const SourceText&>;
    static char key = 0;
    std::shared_ptr<const void>& result = derived_[&key];
    if (!result) result = std::make_shared<const Result>(derive(*this));
    return *static_cast<const Result*>(result.get());
  }

 private:
  std::string bytes_;
  std::vector<Token> tokens_;
  std::vector<Token> comments_;
  std::vector<Offset> lineStarts_;
  mutable std::map<const char*, std::shared_ptr<const void>> derived_;
};

}  // namespace rehome
