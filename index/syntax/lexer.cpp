#include "index/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <string>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::array<std::string_view, 26> kOperators{
    "->*", "...", "<<=", ">>=", "<=>", "::", "->", ".*", "&&", "||", "++", "--", "==",
    "!=",  "<=",  ">=",  "<<",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};

class Lexer {
 public:
  explicit Lexer(std::string_view text)
      : text_(text), at_(text.size() - withoutByteOrderMark(text).size()) {}

  std::vector<Token> run() {
    bool lineIsEmpty = true;
    while (at_ < text_.size()) {
      if (skipSplice()) continue;
      if (atLineEnd()) {
        lineIsEmpty = true;
        inDirective_ = false;
      }
      if (static_cast<unsigned char>(peek()) <= ' ' || atNoBreakSpace()) {
        at_ += atNoBreakSpace() ? 2 : 1;
        continue;
      }
      const std::size_t start = at_;
      const bool opens = lineIsEmpty && peek() == '#';
      inDirective_ |= opens;
      const TokenKind kind = scanToken();
      at_ = std::min(at_, text_.size());
      tokens_.push_back(
          {text_.substr(start, at_ - start), Offset(start), kind, inDirective_, opens});
      lineIsEmpty &= kind == TokenKind::Comment;
    }
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool atLineEnd() const { return at_ >= text_.size() || peek() == '\n' || peek() == '\r'; }

  /// Clang takes a no-break space, which pasted code often has, for white space.
  bool atNoBreakSpace() const { return peek() == '\xC2' && peek(1) == '\xA0'; }

  bool skipSplice() {
    if (peek() != '\\' || (peek(1) != '\n' && peek(1) != '\r')) return false;
    at_ += peek(1) == '\r' && peek(2) == '\n' ? 3 : 2;
    return true;
  }

  void skipPast(std::string_view end, std::size_t from) {
    const std::size_t found = text_.find(end, from);
    at_ = found == std::string_view::npos ? text_.size() : found + end.size();
  }

  /// Up to the closing character or the line's end, as an apostrophe in skipped text has no
  /// partner.
  TokenKind scanQuoted(char close) {
    for (++at_; !atLineEnd() && peek() != close;) {
      if (!skipSplice()) at_ += peek() == '\\' ? 2 : 1;
    }
    if (peek() == close) ++at_;
    return TokenKind::Quoted;
  }

  TokenKind scanWord() {
    const std::size_t start = at_;
    while (isIdentifierCharacter(peek()) && !atNoBreakSpace()) ++at_;
    if (peek() != '"' && peek() != '\'') return TokenKind::Word;
    const std::string_view prefix = text_.substr(start, at_ - start);
    if (isOneOf(prefix, {"L", "u", "U", "u8"})) return scanQuoted(peek());
    if (peek() != '"' || !isOneOf(prefix, {"R", "LR", "uR", "UR", "u8R"})) return TokenKind::Word;
    constexpr std::size_t kLongestDelimiter = 16;
    const std::size_t length = text_.substr(at_ + 1, kLongestDelimiter + 1).find('(');
    if (length == std::string_view::npos) return TokenKind::Word;
    skipPast(")" + std::string(text_.substr(at_ + 1, length)) + "\"", at_ + length + 2);
    return TokenKind::Quoted;
  }

  TokenKind scanNumber() {
    while ((isIdentifierCharacter(peek()) && !atNoBreakSpace()) || peek() == '.' ||
           (peek() == '\'' && isIdentifierCharacter(peek(1)))) {
      const bool exponent = contains(std::string_view("eEpP"), peek());
      at_ += exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
    }
    return TokenKind::Number;
  }

  TokenKind scanToken() {
    const char c = peek();
    if (c == '/' && peek(1) == '/') {
      while (!atLineEnd()) {
        if (!skipSplice()) ++at_;
      }
      return TokenKind::Comment;
    }
    if (c == '/' && peek(1) == '*') {
      skipPast("*/", at_ + 2);
      return TokenKind::Comment;
    }
    if (isDigit(c) || (c == '.' && isDigit(peek(1)))) return scanNumber();
    if (isIdentifierCharacter(c)) return scanWord();
    if (c == '"' || c == '\'') return scanQuoted(c);
    if (c == '<' && inDirective_ && tokens_.back() == "include") return scanQuoted('>');
    const std::string_view rest = text_.substr(at_);
    const auto* longest = findIf(kOperators, [&](std::string_view known) {
      return known[0] == c && rest.starts_with(known);
    });
    at_ += longest != nullptr ? longest->size() : 1;
    return TokenKind::Punctuation;
  }

  std::string_view text_;
  std::size_t at_;
  bool inDirective_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

bool Token::isName() const { return kind == TokenKind::Word && !isKeyword(text); }

std::vector<Token> lex(std::string_view text) { return Lexer(text).run(); }

std::size_t partnerOf(std::span<const Token> tokens, std::size_t index, std::size_t none) {
  constexpr std::string_view kBrackets = "()[]{}<>";
  const auto bracket = [&](std::size_t i) {
    return tokens[i].text.size() == 1 ? kBrackets.find(tokens[i].text[0]) : std::string_view::npos;
  };
  if (index >= tokens.size() || bracket(index) == std::string_view::npos) return none;
  const std::size_t own = bracket(index);
  const bool forwards = own % 2 == 0;
  const bool angled = own >= kBrackets.find('<');
  int depth = 0;
  for (std::size_t i = index; i < tokens.size(); forwards ? ++i : --i) {
    if (tokens[i].inDirective != tokens[index].inDirective) continue;
    const std::size_t found = bracket(i);
    if (found == own) {
      ++depth;
    } else if (found == (own ^ 1U)) {
      if (--depth == 0) return i;
    } else if (angled && found != std::string_view::npos && found % 2 == own % 2) {
      i = partnerOf(tokens, i, tokens.size());  // A comparison inside brackets closes nothing.
      if (i == tokens.size()) return none;
    } else if (angled && (found != std::string_view::npos || tokens[i] == ";")) {
      return none;
    }
  }
  return none;
}

}  // namespace rehome
