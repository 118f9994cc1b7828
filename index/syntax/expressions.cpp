#include "index/syntax/expressions.h"

#include <algorithm>

#include "index/syntax/written_name.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True for the `{` of `requires { ... }` or `requires(T t) { ... }`.
bool opensRequirements(TokenView tokens, std::size_t brace) {
  const std::size_t keyword = tokens[brace - 1] == ")" ? tokens.partner(brace - 1) - 1 : brace - 1;
  // In `void f() requires (N > 1) { ... }`, the keyword follows a declarator and opens no
  // expression.
  return tokens[keyword] == "requires" &&
         isOneOf(tokens[keyword - 1].text, {"=", "requires", "&&", "||", "and", "or", "!", "not",
                                            "(", "{", "<", ",", "?", ":", "return"});
}

bool isAmongRequirements(TokenView tokens, std::size_t index) {
  for (std::size_t i = index; i < tokens.size(); --i) {
    if (tokens[i] == "}") {
      i = tokens.partner(i);
    } else if (tokens[i] == "{" && opensRequirements(tokens, i)) {
      return true;
    }
  }
  return false;
}

/// True within `decltype(`, `sizeof(` or `noexcept(`, and after a requires-clause has begun.
bool mayBeUnevaluated(TokenView tokens, std::size_t index) {
  for (std::size_t i = index; i < tokens.size() && !isOneOf(tokens[i].text, {"template", "}"});
       --i) {
    const bool opensOperand =
        tokens[i] == "(" && isOneOf(tokens[i - 1].text, {"decltype", "sizeof", "noexcept"});
    if (opensOperand || tokens[i] == "requires") return true;
    // An earlier `word(...)` is complete, so the token lies in no part of it.
    if (tokens[i] == ")") i = tokens.partner(i) - 1;
  }
  return false;
}

bool readsItsOperand(const Token& token) {
  return isOneOf(token.text, {"+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "&&", "||",
                              "!", "->", "[", "+=", "-=", "return"});
}

}  // namespace

std::optional<WrittenAccess> memberAccessAt(const SourceText& text, Offset offset) {
  const std::size_t index = text.indexAt(offset);
  if (!isOneOf(text[index].text, {".", "->"})) return std::nullopt;
  return WrittenAccess{.isArrow = text[index] == "->", .member = index + 1};
}

Offset startOfMemberName(const SourceText& text, Offset name) {
  const std::size_t first = writtenNameAtOffset(text, name).first;
  return text[text[first - 1] == "template" ? first - 1 : first].offset;
}

bool followsThisArrow(TokenView tokens, std::size_t name) {
  return tokens[name - 1] == "->" && tokens[name - 2] == "this";
}

bool followsMemberAccess(TokenView tokens, std::size_t name) {
  return isOneOf(tokens[name - 1].text, {".", "->"});
}

NameForm nameFormAt(TokenView tokens, std::size_t name) {
  if (tokens[name + 1] == "(")
    return tokens[name + 2] == ")" ? NameForm::CallWithoutArguments : NameForm::CallWithArguments;
  const bool isCalledInParentheses = tokens[name + 1] == ")" && tokens[name + 2] == "(";
  const bool mayBeFunction = isCalledInParentheses || tokens[name + 1] == "<" ||
                             isOneOf(tokens[name - 1].text, {"::", "&"});
  return mayBeFunction ? NameForm::MaybeFunction : NameForm::Other;
}

bool isWholeArgument(TokenView tokens, std::size_t index) {
  return isOneOf(tokens[index - 1].text, {"(", ","}) && isOneOf(tokens[index + 1].text, {")", ","});
}

bool isOperandOfDecltype(TokenView tokens, std::size_t first) {
  return tokens[first - 1] == "(" && tokens[first - 2] == "decltype";
}

bool mentionsDecltypeAuto(TokenView tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "auto" && isOperandOfDecltype(tokens, i)) return true;
  }
  return false;
}

std::vector<TokenRange> layoutQueriesIn(TokenView tokens) {
  std::vector<TokenRange> queries;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (isOneOf(tokens[i].text, {"sizeof", "offsetof", "alignof", "alignas"}) &&
        tokens[i + 1] == "(" && !isSizeOfPointerAt(tokens, i))
      queries.push_back({i, tokens.inside(i + 1).end});
  }
  return queries;
}

bool isSizeOfPointerAt(TokenView tokens, std::size_t keyword) {
  return tokens[keyword] == "sizeof" && tokens[keyword + 1] == "(" &&
         tokens[tokens.inside(keyword + 1).end - 1] == "*";
}

bool isMemberDetection(TokenView tokens, std::size_t name) {
  const WrittenName written = writtenNameAt(tokens, name);
  if (!written.access && !written.isQualified()) return false;
  const bool takesAddress = tokens[name - 1] == "::" && tokens[name - 3] == "&";
  return takesAddress || mayBeUnevaluated(tokens, name) || isAmongRequirements(tokens, name);
}

bool isCallDetection(TokenView tokens, std::size_t name) {
  return tokens[name + 1] == "(" && !writtenNameAt(tokens, name).access &&
         (mayBeUnevaluated(tokens, name) || isAmongRequirements(tokens, name));
}

std::string_view outermostCalleeAround(TokenView tokens, std::size_t index) {
  std::string_view callee;
  for (std::size_t i = index; i < tokens.size() && !isOneOf(tokens[i].text, {";", "{", "}"}); --i) {
    if (tokens[i] == ")") {
      i = tokens.partner(i);
    } else if (tokens[i] == "(") {
      callee = tokens[i - 1].text;
    }
  }
  return callee;
}

ReferenceBinding referenceBindingOf(TokenView tokens, TokenRange expression) {
  std::size_t before = expression.begin - 1;
  const Token& after = tokens[expression.end];
  const bool isCondition = isOneOf(tokens[before].text, {"(", "{"}) &&
                           isOneOf(tokens[before - 1].text, {"if", "while", "switch"});
  if (isCondition || readsItsOperand(tokens[before]) || readsItsOperand(after) || after == "?")
    return ReferenceBinding::No;
  while (tokens[before] == "(" && isOneOf(tokens[before - 1].text, {"(", "="})) --before;
  if (!isOneOf(tokens[before].text, {"=", "(", "{"}) || !tokens[before - 1].isName())
    return ReferenceBinding::Maybe;
  const Token& endOfType = tokens[before - 2];
  if (isOneOf(endOfType.text, {"&", "&&"})) return ReferenceBinding::Yes;
  // A type that ends in a parenthesis, such as `decltype(auto)`, may be a reference.
  return tokens[before] == "=" && endOfType != ")" ? ReferenceBinding::No : ReferenceBinding::Maybe;
}

std::optional<Span> soleExpressionIn(TokenView body) {
  const auto all = body.in(body.all());
  const std::size_t semicolon = body.size() - 2;
  if (body[0] != "{" || body[semicolon] != ";" || std::count(all.begin(), all.end(), ";") != 1 ||
      anyOf(all, [](const Token& token) { return token.inDirective; }))
    return std::nullopt;
  const TokenRange expression{body[1] == "return" ? 2U : 1U, semicolon};
  if (expression.empty()) return std::nullopt;
  return body.spanOf(expression);
}

std::string_view lastNameIn(TokenView expression) {
  std::size_t last = expression.size() - 1;
  while (isOneOf(expression[last].text, {")", "]"})) last = expression.partner(last) - 1;
  return expression[last].text;
}

bool usesAsPointer(TokenView tokens, std::string_view name, std::string_view type) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != name) continue;
    if (tokens[i + 1] == "->" || (tokens[i - 1] == "*" && tokens[i - 2] == type)) return true;
  }
  return false;
}

std::optional<TokenRange> insideEnclosingParentheses(TokenView expression) {
  if (expression[0] != "(" || expression.past(0) != expression.size()) return std::nullopt;
  return expression.inside(0);
}

bool mayNameObject(TokenView expression) {
  if (contains(expression.in(expression.all()), "?")) return true;
  const std::size_t last = expression.size() - 1;
  if (expression[last] == ")" && expression[expression.partner(last) - 1].isName()) return false;
  for (std::size_t i = 0; i < expression.size(); i = expression.past(i)) {
    const bool dereferences = expression[i] == "*" && (i == 0 || expression[i - 1] == "*");
    if (readsItsOperand(expression[i]) && expression.past(i) == i + 1 && expression[i] != "->" &&
        !dereferences)
      return false;
  }
  return true;
}

bool isDereferencedName(TokenView tokens, TokenRange expression) {
  return expression.size() == 2 && tokens[expression.begin] == "*";
}

}  // namespace rehome
