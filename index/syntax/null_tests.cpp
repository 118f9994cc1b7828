#include "index/syntax/null_tests.h"

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The last token of a block or of a plain statement; kNone for any other that nests statements.
std::size_t endOfGuardedBranch(TokenView tokens, std::size_t first) {
  if (tokens[first] == "{") return tokens.partner(first);
  if (isOneOf(tokens[first].text, {"if", "for", "while", "do", "switch", "try"}))
    return SourceText::kNone;
  for (std::size_t i = first; i < tokens.size(); i = tokens.past(i)) {
    if (tokens[i] == ";") return i;
  }
  return SourceText::kNone;
}

}  // namespace

bool isNullLiteral(const Token& token) { return isOneOf(token.text, {"nullptr", "NULL", "0"}); }

WrittenNullTest nullTestAround(TokenView tokens, TokenRange pointer) {
  const std::size_t begin = pointer.begin;
  const bool callsGet = tokens[pointer.end] == "." && tokens[pointer.end + 1] == "get";
  const std::size_t end = callsGet ? tokens.past(pointer.end + 2) : pointer.end;
  const Token& before = tokens[begin - 1];
  const Token& after = tokens[end];
  if (before == "!") return {{begin - 1, end}, false};
  if (isOneOf(after.text, {"==", "!="}) && isNullLiteral(tokens[end + 1]))
    return {{begin, end + 2}, after == "!="};
  if (isOneOf(before.text, {"==", "!="}) && isNullLiteral(tokens[begin - 2]))
    return {{begin - 2, end}, before == "!="};
  return {{begin, end}, true};
}

std::vector<Span> leadingNonNullAssertions(TokenView body, std::string_view pointer) {
  std::vector<Span> statements;
  for (std::size_t i = 1; i < body.size() && !isOneOf(body[i].text, {"{", "if", "return"}); ++i) {
    if (!hasSubstring(toLower(body[i].text), "assert") || body[i + 1] != "(" ||
        !isOneOf(body[i - 1].text, {"{", ";"}))
      continue;
    const TokenRange argument = body.inside(i + 1);
    const std::size_t semicolon = body.past(i + 1);
    const std::size_t name =
        isNullLiteral(body[argument.begin]) ? argument.begin + 2 : argument.begin;
    if (body[name] != pointer || body[semicolon] != ";") continue;
    const WrittenNullTest test = nullTestAround(body, {name, name + 1});
    if (test.valueIfNonNull && test.range == argument)
      statements.push_back(body.spanOf({i, semicolon + 1}));
  }
  return statements;
}

std::optional<Span> nullGuardAround(TokenView tokens, const WrittenNullTest& test) {
  const std::size_t keyword = test.range.begin - 2;
  const bool isWholeCondition =
      tokens[keyword] == "if" && tokens[keyword + 1] == "(" && tokens[test.range.end] == ")";
  if (test.valueIfNonNull || !isWholeCondition ||
      !isOneOf(tokens[keyword - 1].text, {"{", "}", ";"}))
    return std::nullopt;
  const std::size_t last = endOfGuardedBranch(tokens, test.range.end + 1);
  if (last == SourceText::kNone || tokens[last + 1] == "else") return std::nullopt;
  const TokenRange guard{keyword, last + 1};
  if (anyOf(tokens.in(guard), [](const Token& one) { return one.inDirective || one == ":"; }))
    return std::nullopt;
  return tokens.spanOf(guard);
}

std::optional<FoldedNullTest> foldNullTest(TokenView tokens, const WrittenNullTest& test) {
  const bool followsParenthesis = tokens[test.range.begin - 1] == "(";
  const bool leadsCondition =
      followsParenthesis && isOneOf(tokens[test.range.begin - 2].text, {"if", "while"});
  const Token& after = tokens[test.range.end];
  if (followsParenthesis && after == ")" && !leadsCondition && test.range.size() == 1)
    return std::nullopt;
  const Span span = tokens.spanOf(test.range);
  if (leadsCondition && after == (test.valueIfNonNull ? "&&" : "||"))
    return FoldedNullTest{{span.begin, tokens[test.range.end + 1].offset}, ""};
  return FoldedNullTest{span, test.valueIfNonNull ? "true" : "false"};
}

}  // namespace rehome
