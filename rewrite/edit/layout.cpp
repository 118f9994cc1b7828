#include "rewrite/edit/layout.h"

#include <map>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Steps back over attributes, and over macros on the same line.
std::size_t firstTokenOf(std::size_t first, const SourceText& text) {
  while (true) {
    const Token& before = text[first - 1];
    const bool sameLine =
        !before.text.empty() && text.lineOf(before.offset) == text.lineOf(text[first].offset);
    if (before.inDirective) return first;
    if (before == "]" && text[first - 2] == "]") {
      first = text.partner(first - 1);
    } else if (sameLine && before == ")" && text[text.partner(first - 1) - 1].isName()) {
      first = text.partner(first - 1) - 1;
    } else if (sameLine && before.kind == TokenKind::Word) {
      --first;
    } else {
      return first;
    }
  }
}

/// A plain comment above a run of declarations may head them all, and then stays.
bool headsAGroup(const DeclarationLayout& layout, const SourceText& text) {
  const std::string_view comment = text.slice({layout.commentBegin, layout.code.begin});
  if (comment.starts_with("///") || comment.starts_with("/**") || comment.starts_with("//!") ||
      comment.starts_with("/*!")) {
    return hasSubstring(comment, "@{") || hasSubstring(comment, "@name");
  }
  const Token& next = text.tokenAt(layout.code.end);
  const bool followedAtOnce = text.lineOf(next.offset) == text.lineOf(layout.commentEnd) + 1 &&
                              text.leadingCommentStart(next.offset) == next.offset &&
                              !next.inDirective &&
                              !isOneOf(next.text, {"}", "public", "protected", "private"});
  const bool namesIt = anyOf(text.tokensIn(layout.code), [&](const Token& token) {
    return token.isName() && token.text.size() > 3 && hasSubstring(comment, token.text);
  });
  const bool opensFile = text.commentsIn({0, layout.commentBegin}).empty() &&
                         text.tokensIn({0, layout.commentBegin}).empty();
  return (followedAtOnce || opensFile) && !namesIt;
}

DeclarationLayout withComments(Span code, const SourceText& text) {
  DeclarationLayout layout{code.begin, code, code.end};
  const Offset next =
      text.tokenAt(code.end).text.empty() ? text.size() : text.tokenAt(code.end).offset;
  const bool endsLine = next == text.size() || text.lineOf(next) > text.lineOf(code.end);
  std::size_t column = 0;
  for (const Token& comment : text.commentsIn({code.end, endsLine ? next : code.end})) {
    const std::uint32_t lines = text.lineOf(comment.offset) - text.lineOf(layout.commentEnd);
    const std::size_t ownColumn = comment.offset - text.lineStart(comment.offset);
    if (lines > 1 || (lines == 1 && (layout.commentEnd == code.end || ownColumn != column))) break;
    layout.commentEnd = comment.end();
    column = ownColumn;
  }
  if (text.startsLine(code.begin)) layout.commentBegin = text.leadingCommentStart(code.begin);
  if (layout.commentBegin < code.begin && headsAGroup(layout, text))
    layout.commentBegin = code.begin;
  return layout;
}

std::size_t semicolonFrom(std::size_t index, const SourceText& text) {
  for (; index < text.tokens().size() && !isOneOf(text[index].text, {";", "}"}); ++index) {
    if (isOneOf(text[index].text, {"(", "[", "{"})) index = text.partner(index);
  }
  return index;
}

/// Splits at the last comma before each parameter, as a comma may also be a template's.
std::vector<Span> parameterSpans(const FunctionFacts& function, std::size_t open,
                                 const SourceText& text) {
  std::vector<Span> spans;
  const std::size_t close = text.partner(open);
  for (std::size_t i = 0, first = open + 1; i < function.parameters.size(); ++i) {
    std::size_t end = close;
    if (i + 1 < function.parameters.size()) {
      end = text.indexAt(function.parameters[i + 1].span.begin);
      while (end > first && text[end] != ",") --end;
    }
    if (end <= first || end > close)
      throw CannotEdit(function.file, function.line, "a macro writes its parameters");
    spans.push_back({text[first].offset, text[end - 1].end()});
    first = end + 1;
  }
  return spans;
}

}  // namespace

DeclarationLayout layoutOf(Span extent, const SourceText& text) {
  const std::size_t last = text.indexAt(extent.end) - 1;
  const bool hasBody = text[last] == "}" && !isOneOf(text[last + 1].text, {";", ","});
  const std::size_t end = hasBody || text[last] == ";" ? last : semicolonFrom(last + 1, text);
  return withComments({text[firstTokenOf(text.indexAt(extent.begin), text)].offset,
                       text[end] == ";" ? text[end].end() : extent.end},
                      text);
}

DeclarationLayout outerLayoutOf(const FunctionFacts& function, const FileFacts& file,
                                const SourceText& text) {
  Span extent = function.extent;
  for (const MacroUse& macro : file.macros) {
    if (macro.span.contains(extent.begin)) extent.begin = macro.span.begin;
  }
  for (std::size_t before = text.indexAt(extent.begin) - 1;
       text[before] == ">" && !text[before].inDirective &&
       text[text.partner(before) - 1] == "template";
       before = text.partner(before) - 2)
    extent.begin = text[text.partner(before) - 1].offset;
  return layoutOf(extent, text);
}

FunctionLayout layoutOf(const FunctionFacts& function, const SourceText& text) {
  const std::size_t name = text.indexAt(function.nameOffset);
  const std::size_t first = firstTokenOf(text.indexAt(function.extent.begin), text);
  const std::size_t close = text[name + 1] == "(" ? text.partner(name + 1) : SourceText::kNone;
  const bool defined = function.traits.isDefinition;
  const std::size_t afterHead =
      defined ? text.indexAt(function.body.begin) : semicolonFrom(close + 1, text);
  if (close == SourceText::kNone || !isOneOf(text[afterHead].text, {";", "{", "try"}) ||
      text[close + 1] == ")") {
    throw CannotEdit(function.file, function.line, "its declaration is not of the usual form");
  }
  if (text[close + 1] == "," || text[name - 1] == "," ||
      (text[close + 1] == "const" && text[close + 2] == ",")) {
    throw CannotEdit(function.file, function.line, "it shares its declaration with another");
  }
  Offset end = defined ? function.body.end : text[afterHead].end();
  if (defined && text.tokenAt(end) == ";" && text.tokenAt(end).offset == end) ++end;

  FunctionLayout layout{withComments({text[first].offset, end}, text)};
  std::size_t specifiers = first;
  while (text[specifiers] == "template" || text[specifiers] == "[") {
    specifiers = text.partner(specifiers + (text[specifiers] == "[" ? 0 : 1)) + 1;
  }
  std::size_t qualifier = name;
  while (text[qualifier - 1] == "::")
    qualifier -=
        text[qualifier - 2].isName() && text[qualifier - 2].end() == text[qualifier - 1].offset ? 2
                                                                                                : 1;
  layout.specifiers = text[std::min(specifiers, name)].offset;
  layout.qualifier = text[qualifier].offset;
  layout.name = text[name].span();
  layout.inside = {text[name + 1].end(), text[close].offset};
  layout.parameters = parameterSpans(function, name + 1, text);
  layout.headEnd = text[afterHead - 1].end();
  return layout;
}

bool isBlankLine(const SourceText& text, std::uint32_t line) {
  return line >= 1 && line < text.lineCount() && trim(text.line(line)).empty();
}

Span removalOf(Span span, const SourceText& text) {
  const Offset nextLine = text.nextLineStart(span.end - 1);
  if (!text.startsLine(span.begin) || !trim(text.slice({span.end, nextLine})).empty()) {
    const std::string_view bytes = text.bytes();
    const bool endsLine = trim(text.slice({span.end, nextLine})).empty();
    while (endsLine && bytes[span.begin - 1] == ' ') --span.begin;
    while (!endsLine && bytes[span.end] == ' ') ++span.end;
    return span;
  }
  Span lines{text.lineStart(span.begin), nextLine};
  const std::string_view above = trim(text.line(text.lineOf(lines.begin) - 1));
  const auto blankBelow = [&] {
    return lines.end < text.size() && isBlankLine(text, text.lineOf(lines.end));
  };
  const auto blankAbove = [&] { return isBlankLine(text, text.lineOf(lines.begin) - 1); };
  const bool closesScope =
      lines.end == text.size() || trim(text.line(text.lineOf(lines.end))).starts_with('}');
  if (blankAbove() && (blankBelow() || closesScope)) {
    while (blankAbove()) lines.begin = text.lineStart(lines.begin - 1);
  } else if (above.ends_with('{') || above.ends_with(':') || lines.begin == text.lineStart(0)) {
    while (blankBelow()) lines.end = text.nextLineStart(lines.end);
  }
  return lines;
}

Edit insertAfter(const std::string& file, const SourceText& text, Offset end, const Text& lines,
                 std::size_t blankLines) {
  const std::string gap(blankLines, '\n');
  const Token& next = text.tokenAt(end);
  if (!next.text.empty() && text.lineOf(next.offset) == text.lineOf(end - 1)) {
    return {
        file, {end, next.offset}, "\n" + gap + lines + "\n" + std::string(text.indentationAt(end))};
  }
  const Offset at = text.nextLineStart(end - 1);
  const bool endsUnfinished = at == text.size() && !text.bytes().ends_with('\n');
  return {file, {at, at}, endsUnfinished ? "\n" + gap + lines : gap + lines + "\n"};
}

Edit insertBefore(const std::string& file, const SourceText& text, Offset begin, const Text& lines,
                  std::size_t blankLines) {
  const bool hasOwnLine = text.startsLine(begin);
  const Offset at = hasOwnLine ? text.lineStart(begin) : begin;
  return {file, {at, at}, (hasOwnLine ? "" : "\n") + lines + std::string(blankLines + 1, '\n')};
}

std::string indentStepOf(const SourceText& text) {
  std::map<std::string_view, int> counts;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (text[i] != "{" || !text.startsLine(text[i + 1].offset) ||
        isOneOf(text[i + 1].text, {"public", "protected", "private"}))
      continue;
    const std::string_view outer = text.indentationAt(text[i].offset);
    const std::string_view inner = text.indentationAt(text[i + 1].offset);
    if (inner.size() > outer.size() && inner.starts_with(outer))
      ++counts[inner.substr(outer.size())];
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return commonest != counts.end() ? std::string(commonest->first) : "    ";
}

std::string declareReference(const std::string& type, const std::string& name,
                             const SourceText& style) {
  int left = 0;
  int right = 0;
  for (std::size_t i = 1; i < style.tokens().size(); ++i) {
    if (!isOneOf(style[i].text, {"&", "*"}) || !style[i + 1].isName() ||
        !(style[i - 1].isName() || style[i - 1] == "const"))
      continue;
    const bool spaceBefore = style[i - 1].end() < style[i].offset;
    const bool spaceAfter = style[i].end() < style[i + 1].offset;
    left += int(spaceAfter && !spaceBefore);
    right += int(spaceBefore && !spaceAfter);
  }
  return type + (right > left ? " &" : "& ") + name;
}

}  // namespace rehome
