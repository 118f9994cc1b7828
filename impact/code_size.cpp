#include "impact/code_size.h"

#include <cmath>
#include <set>
#include <unordered_set>

#include "index/syntax/token_roles.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool branches(const SourceText& text, std::size_t index) {
  return isOneOf(text[index].text,
                 {"if", "for", "while", "case", "catch", "?", "||", "and", "or"}) ||
         isLogicalAndAt(text, index);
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
  // An `&&` or a default value among the parameters is no branch.
  const std::size_t parametersEnd = text.partner(parametersOpenAfter(text, first, last));
  CodeSize size{.functions = 1, .complexity = 1};
  std::set<std::uint32_t> lines;
  std::unordered_set<std::string_view> vocabulary;
  std::size_t length = 0;
  for (std::size_t i = first; i <= last; ++i) {
    const Token& token = text[i];
    if (token.inDirective) continue;
    for (auto line = text.lineOf(token.offset); line <= text.lineOf(token.end() - 1); ++line)
      lines.insert(line);
    size.complexity += std::size_t(i > parametersEnd && branches(text, i));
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
