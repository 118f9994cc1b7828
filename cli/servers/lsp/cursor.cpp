#include "cli/servers/lsp/cursor.h"

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

std::optional<FunctionAtCursor> declarationOnLine(const SourceText& text, Offset offset) {
  const auto& classes = text.derived<outlineOf>().classes;
  for (const Token& token : text.tokensIn({text.lineStart(offset), text.nextLineStart(offset)})) {
    if (text.tokenAt(token.end()) != "(") continue;
    const ClassOutline* nearest = nullptr;
    for (const ClassOutline& known : classes) {
      if (known.offset < token.offset && (nearest == nullptr || nearest->offset < known.offset) &&
          anyOf(known.members, [&](const auto& one) { return one.isMethod && token == one.name; }))
        nearest = &known;
    }
    if (nearest != nullptr)
      return FunctionAtCursor{menuKeyOf(nearest->name, token.text), text.lineOf(offset)};
  }
  return std::nullopt;
}

}  // namespace

std::string menuKeyOf(std::string_view scope, std::string_view name) {
  return qualify(lastName(scope), name);
}

std::optional<FunctionAtCursor> functionAtCursor(const SourceText& text, Offset offset) {
  for (const FunctionOutline& function : text.derived<outlineOf>().functions) {
    if (text.lineStart(function.offset) <= offset && offset <= function.body.end + 1)
      return FunctionAtCursor{menuKeyOf(function.scope, function.name), function.line};
  }
  return declarationOnLine(text, offset);
}

std::optional<LineRange> selectedLines(const SourceText& text, Span selection) {
  const auto tokens = text.tokensIn(selection);
  if (tokens.empty() || !text.startsLine(tokens.front().offset)) return std::nullopt;
  // Editors differ on whether a selection holds the character under the cursor.
  const Token& next = text.tokenAt(tokens.back().end());
  const auto endsStatement = [](const Token& token) { return token == ";" || token == "}"; };
  const bool takesNext = next.offset == selection.end && endsStatement(next) &&
                         text.lineOf(next.offset) == text.lineOf(tokens.back().offset);
  const Token& last = takesNext ? next : tokens.back();
  const Span whole{tokens.front().offset, last.end()};
  const bool isInBody = anyOf(text.derived<outlineOf>().functions,
                              [&](const FunctionOutline& one) { return one.body.contains(whole); });
  if (!isInBody || !endsStatement(last) || tokens.front() == "}" ||
      !text.startsLine(text.tokenAt(whole.end).offset))
    return std::nullopt;
  return LineRange{text.lineOf(whole.begin), text.lineOf(last.offset)};
}

}  // namespace rehome
