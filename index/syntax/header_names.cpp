#include "index/syntax/header_names.h"

#include <optional>

#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The name in `"a.h"` or `<a.h>`, if one of them starts at the token.
std::optional<std::string> headerNameAt(const SourceText& text, const Token& token) {
  if (!token.text.starts_with('"') && !token.text.starts_with('<')) return std::nullopt;
  const std::string_view rest = text.slice({token.offset + 1, text.nextLineStart(token.offset)});
  const std::size_t end = rest.find(token.text.starts_with('"') ? '"' : '>');
  if (end == 0 || end == std::string_view::npos) return std::nullopt;
  return replaceAll(rest.substr(0, end), "\\", "/");
}

void addWrittenNames(const SourceText& text, HeaderNames& found) {
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    const Token& word = text[i];
    if (word.kind != TokenKind::Word ||
        !isOneOf(word.text, {"include", "include_next", "import", "__has_include", "from"}))
      continue;
    if (word == "from" && text[i - 1] != "extern") continue;
    const Token& operand = text[word == "__has_include" ? i + 2 : i + 1];
    if (const auto name = headerNameAt(text, operand)) {
      found.names.push_back({*name, operand.text.starts_with('"') && word != "include_next"});
    } else if (word == "import" && !word.inDirective && operand != "std") {
      const bool startsStatement = text.startsLine(word.offset) || text[i - 1] == "export";
      found.isOpenEnded |= startsStatement && (operand.isName() || operand == ":");
    }
  }
}

/// Any string in a macro may be a header's name, and so may a bare `a.h`, once it is stringified.
void addDefinedNames(const SourceText& text, std::span<const Token> body, HeaderNames& found) {
  const auto add = [&](std::string_view name) {
    if (!hasSubstring(name, " ")) found.names.push_back({std::string(name), false, false});
  };
  for (const Token& token : body) {
    if (token.kind != TokenKind::Quoted && &token != body.data()) continue;
    if (const auto name = headerNameAt(text, token)) add(*name);
  }
  if (contains(body, ".") && body.front().isName())
    add(text.slice({body.front().offset, body.back().end()}));
}

}  // namespace

HeaderNames headerNamesIn(const SourceText& text) {
  HeaderNames found;
  addWrittenNames(text, found);
  for (const Directive& line : directivesOf(text)) {
    addDefinedNames(text, line.macroBody(), found);
    if (!isOneOf(line.name(), {"include", "include_next", "import"})) continue;
    const auto operand = line.tokens.subspan(2);
    if (operand.empty() || !operand.front().isName()) continue;
    if (operand.size() == 1) found.macros.emplace_back(operand.front().text);
    found.isOpenEnded |= operand.size() > 1;
  }
  return found;
}

bool computesMacro(const SourceText& text, std::string_view macro) {
  return anyOf(directivesOf(text), [&](const Directive& line) {
    const auto body = line.macroBody();
    return !body.empty() && line.word(2) == macro && !headerNameAt(text, body.front());
  });
}

}  // namespace rehome
