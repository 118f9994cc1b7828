#include "index/syntax/macro_definition.h"

namespace rehome {

MacroDefinition macroDefinitionOf(const Directive& line) {
  const auto body = line.macroBody();
  // A space before the parenthesis makes it a part of the replacement.
  const bool hasParameters =
      !body.empty() && body.front() == "(" && body.front().offset == line.tokens[2].end();
  const std::size_t count = hasParameters ? partnerOf(body, 0, body.size() - 1) + 1 : 0;
  return {line.word(2), body.first(count), body.subspan(count)};
}

Span argumentsAfter(const SourceText& text, const Token& name) {
  const std::size_t open = text.indexAt(name.end());
  if (text[open] != "(" || text.partner(open) == SourceText::kNone) return {};
  return {text[open].offset, text[text.partner(open)].end()};
}

}  // namespace rehome
