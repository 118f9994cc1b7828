#include "impact/code_size.h"

#include <cmath>
#include <set>
#include <unordered_set>

#include "support/collections.h"

namespace rehome {
namespace {

/// The index of the bracket that is open at a token, looking no further back than its statement.
std::size_t enclosingParenthesis(const SourceText& text, std::size_t index) {
  for (--index; index < text.tokens().size() && !isOneOf(text[index].text, {";", "{"}); --index) {
    if (text[index] == "(") return index;
    if (text[index] == ")") index = text.partner(index);
  }
  return SourceText::kNone;
}

/// False for the `&&` of a reference, which only its neighbours tell from the operator.
bool joinsConditions(const SourceText& text, std::size_t index) {
  const Token& before = text[index - 1];
  const bool followsType = before.kind == TokenKind::Word && !before.isName() &&
                           !isOneOf(before.text, {"true", "false", "this", "nullptr"});
  if (followsType || isOneOf(text[index + 1].text, {">", ",", ")", "...", "{"})) return false;
  if (!text[index + 1].isName()) return true;
  const Token& opener = text[enclosingParenthesis(text, index) - 1];
  return text[index + 2] != "=" && opener != "]" && !(opener == "for" && text[index + 2] == ":");
}

bool branches(const SourceText& text, std::size_t index) {
  return isOneOf(text[index].text,
                 {"if", "for", "while", "case", "catch", "?", "||", "and", "or"}) ||
         (text[index] == "&&" && joinsConditions(text, index));
}

/// Where the initialisers or the body begin, since the parameters hold no branch.
std::size_t endOfParameters(const SourceText& text, std::size_t name, std::size_t last) {
  std::size_t open = text[name] == "operator" && text[name + 1] == "(" ? name + 3 : name;
  while (open < last && text[open] != "(") ++open;
  return std::min(text.partner(open), last);
}

}  // namespace

CodeSize& CodeSize::operator+=(const CodeSize& more) {
  functions += more.functions;
  lines += more.lines;
  complexity += more.complexity;
  volume += more.volume;
  return *this;
}

CodeSize& CodeSize::operator-=(const CodeSize& fewer) {
  functions -= fewer.functions;
  lines -= fewer.lines;
  complexity -= fewer.complexity;
  volume -= fewer.volume;
  return *this;
}

double CodeSize::maintainability() const {
  const auto count = double(functions);
  return 171 - (5.2 * std::log(volume / count)) - (0.23 * double(complexity) / count) -
         (16.2 * std::log(double(lines) / count));
}

CodeSize sizeOf(const FunctionOutline& function, const SourceText& text) {
  const std::size_t first = text.indexAt(function.offset);
  std::size_t last = text.indexAt(function.body.end);
  while (text[last].inDirective) ++last;
  last = std::min(last, text.tokens().size() - 1);
  const std::size_t parameters = endOfParameters(text, first, last);
  CodeSize size{.functions = 1, .complexity = 1};
  std::set<std::uint32_t> lines;
  std::unordered_set<std::string_view> vocabulary;
  std::size_t length = 0;
  for (std::size_t i = first; i <= last; ++i) {
    const Token& token = text[i];
    if (token.inDirective) continue;
    for (auto line = text.lineOf(token.offset); line <= text.lineOf(token.end() - 1); ++line)
      lines.insert(line);
    size.complexity += std::size_t(i > parameters && branches(text, i));
    if (isOneOf(token.text, {")", "]", "}"})) continue;  // A pair of brackets is one operator.
    vocabulary.insert(token.text);
    ++length;
  }
  size.lines = lines.size();
  size.volume = double(length) * std::log2(double(std::max<std::size_t>(vocabulary.size(), 2)));
  return size;
}

CodeSize sizeOf(const SourceText& text) {
  CodeSize size;
  for (const FunctionOutline& function : outlineOf(text).functions) size += sizeOf(function, text);
  return size;
}

}  // namespace rehome
