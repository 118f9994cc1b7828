#include "cli/servers/lsp/cursor.h"

#include <algorithm>
#include <vector>

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// The innermost class whose braces hold the offset, or null.
const ClassOutline* classAround(const SourceText& text, Offset offset) {
  const ClassOutline* innermost = nullptr;
  for (const ClassOutline& known : text.derived<outlineOf>().classes) {
    std::size_t open = text.indexAt(known.offset);
    while (open < text.tokens().size() && text[open] != "{") ++open;
    if (Span{text[open].offset, text[text.partner(open)].offset}.contains(offset) &&
        (innermost == nullptr || innermost->offset < known.offset))
      innermost = &known;
  }
  return innermost;
}

Offset startOfStatement(const SourceText& text, Offset offset) {
  std::size_t first = text.indexAt(offset);
  while (first > 0 && !text[first - 1].inDirective &&
         !isOneOf(text[first - 1].text, {";", "{", "}", ":"}))
    --first;
  return text[first].offset;
}

std::vector<FunctionAtCursor> functionsNear(const SourceText& text, Span line) {
  std::vector<FunctionAtCursor> found;
  for (const FunctionOutline& function : text.derived<outlineOf>().functions) {
    const Span extent{startOfStatement(text, function.offset), function.body.end + 1};
    if (line.begin < extent.end && extent.begin < line.end)
      found.push_back({menuKeyOf(function, text), function.offset, extent});
  }
  const auto isInDefinition = [&](Offset offset) {
    return anyOf(found, [&](const FunctionAtCursor& one) { return one.extent.contains(offset); });
  };
  const Span around{startOfStatement(text, line.begin), line.end};
  for (const Token& token : text.tokensIn(around)) {
    if (text.tokenAt(token.end()) != "(" || isInDefinition(token.offset)) continue;
    const ClassOutline* owner = classAround(text, token.offset);
    const Span extent{startOfStatement(text, token.offset),
                      text[text.partner(text.indexAt(token.end()))].end()};
    if (owner != nullptr && !contains(text.tokensIn({extent.begin, token.offset}), "=") &&
        anyOf(owner->members, [&](const auto& one) { return one.isMethod && token == one.name; }))
      found.push_back({menuKeyOf(*owner, token.text), token.offset, extent});
  }
  return found;
}

}  // namespace

std::string menuKeyOf(const FunctionOutline& definition, const SourceText& text) {
  std::string key = definition.scope;
  for (const Token& token : text.tokensIn({definition.offset, definition.body.begin}))
    key.append(" ").append(token.text);
  return key;
}

std::string menuKeyOf(const ClassOutline& owner, std::string_view method) {
  return qualify(owner.name, method);
}

std::optional<FunctionAtCursor> functionAtCursor(const SourceText& text, Offset offset) {
  const std::vector<FunctionAtCursor> onLine =
      functionsNear(text, {text.lineStart(offset), text.nextLineStart(offset)});
  const auto distance = [&](const FunctionAtCursor& one) {
    return offset < one.extent.begin ? one.extent.begin - offset
                                     : offset + 1 - std::min(offset + 1, one.extent.end);
  };
  if (onLine.empty()) return std::nullopt;
  return *std::ranges::min_element(onLine, {}, distance);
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
  const bool startsStatement = startOfStatement(text, whole.begin) == whole.begin;
  if (!isInBody ||
      (!startsStatement && text.tokenBefore(whole.begin) != ")" &&
       text.tokenBefore(whole.begin) != "else") ||
      !endsStatement(last) || tokens.front() == "}" ||
      !text.startsLine(text.tokenAt(whole.end).offset))
    return std::nullopt;
  return LineRange{text.lineOf(whole.begin), text.lineOf(last.offset)};
}

}  // namespace rehome
