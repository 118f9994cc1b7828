#include "index/syntax/token_roles.h"

#include "index/syntax/written_name.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// The token before the parenthesis that is open at `index`, within the same statement.
const Token& beforeOpenParenthesis(TokenView tokens, std::size_t index) {
  for (--index; index < tokens.size() && !isOneOf(tokens[index].text, {";", "{"}); --index) {
    if (tokens[index] == "(") return tokens[index - 1];
    if (tokens[index] == ")") index = tokens.partner(index);
  }
  return tokens[SourceText::kNone];
}

}  // namespace

bool declaresLocalAt(TokenView tokens, std::size_t name) {
  if (!isOneOf(tokens[name + 1].text, {"=", ";", ",", ")", "(", "{", "[", ":"})) return false;
  std::size_t type = name - 1;
  while (isOneOf(tokens[type].text, {"*", "&", "&&"})) --type;
  const Token& last = tokens[type];
  if (!last.isName()) {
    return isOneOf(last.text, {"auto", "bool", "char", "const", "double", "float", "int", "long",
                               "short", "signed", "unsigned"}) ||
           (last == ">" && tokens.partner(type) != SourceText::kNone);
  }
  if (type + 1 == name) return true;
  // `a * x` may be a product, but not with an initialiser or at the start of a statement.
  const Token& beforeType = tokens[writtenNameAt(tokens, type).first - 1];
  return precedesEquals(tokens, name) || isOneOf(beforeType.text, {";", "{", "}", "const"});
}

std::optional<std::string_view> selectorOf(TokenView tokens, std::size_t name) {
  const std::size_t sign = name - 1;
  if (!isOneOf(tokens[sign].text, {".", "->", "::"})) return std::nullopt;
  return tokens[sign - 1].text;
}

bool precedesEquals(TokenView tokens, std::size_t name) { return tokens[name + 1] == "="; }

bool isLogicalAndAt(TokenView tokens, std::size_t index) {
  if (tokens[index] != "&&") return false;
  const Token& before = tokens[index - 1];
  const std::size_t after = index + 1;
  const bool followsType = before.kind == TokenKind::Word && !before.isName() &&
                           !isOneOf(before.text, {"true", "false", "this", "nullptr"});
  if (followsType || isOneOf(tokens[after].text, {">", ",", ")", "...", "{"})) return false;
  if (!tokens[after].isName()) return true;
  const Token& opener = beforeOpenParenthesis(tokens, index);
  const bool isLambdaParameter = opener == "]";
  const bool isLoopVariable = opener == "for" && tokens[after + 1] == ":";
  return !precedesEquals(tokens, after) && !isLambdaParameter && !isLoopVariable;
}

bool isEndlessWhileAt(TokenView tokens, std::size_t keyword) {
  const TokenRange condition = tokens.inside(keyword + 1);
  return condition.size() == 1 && isOneOf(tokens[condition.begin].text, {"true", "1"});
}

bool isIfConstexprAt(TokenView tokens, std::size_t keyword) {
  return tokens[keyword + 1] == "constexpr";
}

bool capturesNameByReference(TokenView tokens, std::size_t open, std::string_view name) {
  const TokenRange captures = tokens.inside(open);
  for (std::size_t i = captures.begin; i < captures.end; ++i) {
    if (tokens[i] == name) return tokens[i - 1] == "&";
  }
  const std::size_t first = open + 1;
  return tokens[first] == "&" && !tokens[first + 1].isName();
}

bool hasDirectiveBetweenItems(TokenView tokens, TokenRange list) {
  for (std::size_t i = list.begin; i < list.end; i = tokens[i] == "<" ? i + 1 : tokens.past(i)) {
    if (tokens[i].inDirective) return true;
  }
  return false;
}

const Token* loneLiteralIn(TokenView tokens, TokenRange value) {
  if (value.size() > 1 && tokens[value.begin] == "{") value = {value.begin + 1, value.end - 1};
  const Token& token = tokens[value.begin];
  return value.size() == 1 && token.kind != TokenKind::Word ? &token : nullptr;
}

std::size_t parametersOpenAfter(TokenView tokens, std::size_t name, std::size_t end) {
  const bool isCallOperator = tokens[name] == "operator" && tokens[name + 1] == "(";
  std::size_t open = isCallOperator ? tokens.past(name + 1) : name;
  while (open < end && tokens[open] != "(") ++open;
  return open;
}

}  // namespace rehome
