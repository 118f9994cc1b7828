#include "rewrite/inline/parentheses.h"
#include <algorithm>
#include <cstdint>
#include "index/catalogue/outline.h"
#include "index/syntax/lists.h"
#include "static_checks/effects.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// The operators whose order every reader knows, from the loosest to the tightest.
enum class Precedence : std::uint8_t { Unlisted, Or, And, Comparison, Sum, Product, Operand };

Precedence precedenceOf(const Token& token) {
  if (token == "||") return Precedence::Or;
  if (token == "&&") return Precedence::And;
  if (isOneOf(token.text, {"<", ">", "<=", ">=", "==", "!="})) return Precedence::Comparison;
  if (isOneOf(token.text, {"+", "-"})) return Precedence::Sum;
  return isOneOf(token.text, {"*", "/", "%"}) ? Precedence::Product : Precedence::Unlisted;
}

Precedence loosestIn(TokenView tokens) {
  Precedence loosest = Precedence::Operand;
  for (std::size_t i = 0; i < tokens.size(); i = tokens[i] == "<" ? i + 1 : tokens.past(i)) {
    const Token& token = tokens[i];
    const bool isOperand =
        token.kind == TokenKind::Number || token.kind == TokenKind::Quoted ||
        (token.isName() && !looksLikeMacro(token.text)) ||
        isOneOf(token.text, {".", "->", "::", "(", "[", "!", "this", "nullptr", "NULL", "sizeof"});
    if (!isOperand) loosest = std::min(loosest, precedenceOf(token));
  }
  return loosest;
}

/// True for `d / 2` in `_ + 1`, and for `a && b` in `_ && c`. Compilers warn of `a && b || c`.
bool bindsTighter(TokenView expression, Span span, const SourceText& around) {
  const Precedence own = loosestIn(expression);
  const auto yieldsTo = [&](const Token& neighbour) {
    const Precedence other = precedenceOf(neighbour);
    const bool isBinary = neighbour.end() < around.tokenAt(neighbour.end()).offset;
    return other != Precedence::Unlisted && isBinary &&
           (own <= Precedence::And ? other == own : other < own);
  };
  const Token& before = around.tokenBefore(span.begin);
  const Token& after = around.tokenAt(span.end);
  return own != Precedence::Unlisted &&
         (isOneOf(before.text, {"(", ",", "[", "return", "=", "+=", "-="}) || yieldsTo(before)) &&
         (isOneOf(after.text, {")", ",", "]", ";", "?"}) || yieldsTo(after));
}

}  // namespace

Text fitted(const Text& expression, Form form, Span span, const SourceText& around) {
  const Token& before = around.tokenBefore(span.begin);
  const Token& after = around.tokenAt(span.end);
  const SourceText text(expression.str());
  const bool hasComma = !separatorsIn(text, TokenView(text).all(), ListOf::MacroArguments).empty();
  const bool isLiteral =
      text.tokens().size() == 1 && !(text[0].kind == TokenKind::Number && after == ".");
  const bool standsAlone =
      (isOneOf(before.text, {"(", ",", "[", "{", "}", ";", "return", "else"}) ||
       (isWritingOperator(before) && before.text.ends_with('='))) &&
      isOneOf(after.text, {")", ",", "]", "}", ";"});
  const bool isStatement = before == ")" && after == ";" &&
                           isOneOf(around[around.partner(around.indexAt(before.offset)) - 1].text,
                                   {"if", "for", "while"});
  const bool isTight = form != Form::Loose &&
                       !isOneOf(after.text, {".", "->", "[", "(", "++", "--"}) &&
                       (before.end() < span.begin || isOneOf(before.text, {"(", "[", "!"}));
  const bool isBare =
      form == Form::Postfix || form == Form::This || isLiteral ||
      (!hasComma && (standsAlone || isStatement || isTight || bindsTighter(text, span, around)));
  return isBare ? expression : "(" + expression + ")";
}

}  // namespace rehome
