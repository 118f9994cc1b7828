#include "rewrite/edit/layout.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "index/syntax/declarations.h"
#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// True if the next line has another declaration, with no comment of its own.
bool isFollowedAtOnce(Offset end, const SourceText& text) {
  const Token& next = text.tokenAt(end);
  return text.lineOf(next.offset) == text.lineOf(end) + 1 &&
         text.leadingCommentStart(next.offset) == next.offset && !next.inDirective &&
         !isOneOf(next.text, {"}", "public", "protected", "private"});
}

/// A plain comment above a run of declarations may head them all, and then stays.
bool headsAGroup(const DeclarationLayout& layout, const SourceText& text) {
  const std::string_view comment = text.slice({layout.commentBegin, layout.code.begin});
  if (comment.starts_with("///") || comment.starts_with("/**") || comment.starts_with("//!") ||
      comment.starts_with("/*!")) {
    return hasSubstring(comment, "@{") || hasSubstring(comment, "@name");
  }
  const bool namesIt = anyOf(text.tokensIn(layout.code), [&](const Token& token) {
    return token.isName() && token.text.size() > 3 && hasSubstring(comment, token.text);
  });
  const bool opensFile = text.commentsIn({0, layout.commentBegin}).empty() &&
                         text.tokensIn({0, layout.commentBegin}).empty();
  return (isFollowedAtOnce(layout.commentEnd, text) || opensFile) && !namesIt;
}

DeclarationLayout withComments(Span code, const SourceText& text) {
  DeclarationLayout layout{code.begin, code, endOfTrailingComments(code.end, text)};
  if (text.startsLine(code.begin)) layout.commentBegin = text.leadingCommentStart(code.begin);
  if (layout.commentBegin < code.begin && headsAGroup(layout, text))
    layout.commentBegin = code.begin;
  return layout;
}

DeclarationLayout layoutFrom(Offset begin, Span extent, const SourceText& text) {
  const std::size_t last = text.indexAt(extent.end) - 1;
  const bool hasBody = text[last] == "}" && !isOneOf(text[last + 1].text, {";", ","});
  const std::size_t end = hasBody || text[last] == ";" ? last : endOfDeclaration(text, last + 1);
  return withComments({begin, text[end] == ";" ? text[end].end() : extent.end}, text);
}

/// Where the qualifier of a function's name begins. In `void CALL ::Cart::f()`, the macro is no
/// scope.
Offset qualifierStart(std::size_t name, const SourceText& text) {
  const WrittenName written = writtenNameAt(text, name);
  const Token& first = text[written.first];
  const Token& second = text.tokenAt(first.end());
  const bool startsWithMacro =
      written.isQualified() && looksLikeMacro(first.text) && first.end() < second.offset;
  return startsWithMacro ? second.offset : first.offset;
}

/// The parameters with their attributes. Tokens cannot tell `A<b, c> d` from comparisons in default
/// values, so this takes the last comma before each parameter that the parse found.
std::vector<Span> parameterSpans(const FunctionFacts& function, std::size_t open,
                                 const SourceText& text) {
  std::vector<Span> spans;
  const std::size_t close = text.partner(open);
  const auto commas = separatorsIn(text, TokenView(text).inside(open), ListOf::Expressions);
  for (std::size_t i = 0, first = open + 1; i < function.parameters.size(); ++i) {
    std::size_t end = close;
    if (i + 1 < function.parameters.size()) {
      const auto later =
          std::ranges::upper_bound(commas, text.indexAt(function.parameters[i + 1].span.begin));
      end = later == commas.begin() ? first : *std::prev(later);
    }
    if (end <= first || end > close)
      throw CannotEdit(function.file, function.line, "a macro writes its parameters");
    spans.push_back(TokenView(text).spanOf({first, end}));
    first = end + 1;
  }
  return spans;
}

}  // namespace

Offset endOfTrailingComments(Offset codeEnd, const SourceText& text) {
  const Offset next =
      text.tokenAt(codeEnd).text.empty() ? text.size() : text.tokenAt(codeEnd).offset;
  const bool endsLine = next == text.size() || text.lineOf(next) > text.lineOf(codeEnd);
  Offset end = codeEnd;
  std::size_t column = 0;
  for (const Token& comment : text.commentsIn({codeEnd, endsLine ? next : codeEnd})) {
    const std::uint32_t lines = text.lineOf(comment.offset) - text.lineOf(end);
    const std::size_t ownColumn = comment.offset - text.lineStart(comment.offset);
    if (lines > 1 || (lines == 1 && (end == codeEnd || ownColumn != column))) break;
    end = comment.end();
    column = ownColumn;
  }
  return end;
}

DeclarationLayout layoutOf(Span extent, const SourceText& text) {
  return layoutFrom(text[startOfDeclaration(text, text.indexAt(extent.begin))].offset, extent,
                    text);
}

DeclarationLayout layoutOf(const Region& extent, const Evidence& evidence) {
  return layoutFrom(startWithDecorations(extent.start(), evidence), extent.span,
                    evidence.text(extent.file));
}

DeclarationLayout outerLayoutOf(const FunctionFacts& function, const Evidence& evidence) {
  const SourceText& text = evidence.text(function.file);
  Span extent = function.extent;
  for (const MacroUse& macro : evidence.facts.file(function.file)->macros) {
    if (macro.span.contains(extent.begin)) extent.begin = macro.span.begin;
  }
  while (true) {
    extent.begin = startWithDecorations({function.file, extent.begin}, evidence);
    const TokenRange header = templateHeaderBefore(text, text.indexAt(extent.begin));
    if (header.empty()) break;
    extent.begin = text[header.begin].offset;
  }
  DeclarationLayout layout = layoutFrom(extent.begin, extent, text);
  if (const Offset pragmas = startWithOwnPragmas(text, extent.begin); pragmas < extent.begin)
    layout.commentBegin = text.leadingCommentStart(pragmas);
  return layout;
}

FunctionLayout layoutOf(const FunctionFacts& function, const Evidence& evidence) {
  const SourceText& text = evidence.text(function.file);
  const std::size_t name = text.indexAt(function.nameOffset);
  const std::size_t first =
      text.indexAt(startWithDecorations({function.file, function.extent.begin}, evidence));
  const std::size_t open = name + 1;
  const std::size_t close = text[open] == "(" ? text.partner(open) : SourceText::kNone;
  const std::size_t afterParameters = close + 1;
  const bool defined = function.traits.isDefinition;
  const std::size_t afterHead =
      defined ? text.indexAt(function.body.begin) : endOfDeclaration(text, afterParameters);
  const bool isInsideDeclarator = text[afterParameters] == ")";  // As in `int (*f())[3]`.
  if (close == SourceText::kNone || !isOneOf(text[afterHead].text, {";", "{", "try"}) ||
      isInsideDeclarator) {
    throw CannotEdit(function.file, function.line, "its declaration is not of the usual form");
  }
  if (sharesDeclarationAt(text, name)) {
    throw CannotEdit(function.file, function.line, "it shares its declaration with another");
  }
  Offset end = defined ? function.body.end : text[afterHead].end();
  if (defined && text.tokenAt(end) == ";" && text.tokenAt(end).offset == end) ++end;

  FunctionLayout layout{withComments({text[first].offset, end}, text)};
  std::size_t specifiers = pastAttributes(text, first);
  while (!templateHeaderAt(text, specifiers).empty())
    specifiers = pastAttributes(text, templateHeaderAt(text, specifiers).end);
  layout.specifiers = text[std::min(specifiers, name)].offset;
  for (const Decoration& one : decorationsOf(function, evidence)) {
    if (one.has(Trait::StandardAttribute) && one.span.end <= function.nameOffset)
      layout.specifiers = std::max(layout.specifiers, text.tokenAt(one.span.end).offset);
  }
  layout.qualifier = qualifierStart(name, text);
  layout.name = text[name].span();
  layout.inside = {text[open].end(), text[close].offset};
  layout.parameters = parameterSpans(function, open, text);
  layout.headEnd = TokenView(text).spanOf({name, afterHead}).end;
  return layout;
}

Offset startWithHeading(const DeclarationLayout& member, const std::string& file,
                        const std::function<bool(SymbolId)>& leaves, const Evidence& evidence) {
  const SourceText& text = evidence.text(file);
  if (!text.startsLine(member.code.begin)) return member.commentBegin;
  const Offset heading = text.leadingCommentStart(member.code.begin);
  const std::string_view comment = text.slice({heading, member.code.begin});
  if (heading == member.commentBegin || hasSubstring(comment, "@{")) return member.commentBegin;
  for (Offset end = member.commentEnd; isFollowedAtOnce(end, text);) {
    const auto* next = findIf(evidence.facts.functions(), [&](const FunctionFacts* one) {
      return one->file == file && one->extent.begin > end &&
             text.lineOf(one->extent.begin) == text.lineOf(end) + 1;
    });
    if (next == nullptr || !leaves((*next)->symbol)) return member.commentBegin;
    end = layoutOf({file, (*next)->extent}, evidence).commentEnd;
  }
  return heading;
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

namespace {

std::string commonestIndentStep(const SourceText& text) {
  std::map<std::string_view, int> counts;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    const Token& next = text[i + 1];
    if (text[i] != "{" || !text.startsLine(next.offset) ||
        isOneOf(next.text, {"public", "protected", "private"}))
      continue;
    const std::string_view outer = text.indentationAt(text[i].offset);
    const std::string_view inner = text.indentationAt(next.offset);
    if (inner.size() > outer.size() && inner.starts_with(outer))
      ++counts[inner.substr(outer.size())];
  }
  const auto commonest =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return commonest != counts.end() ? std::string(commonest->first) : "    ";
}

}  // namespace

std::string indentStepOf(const SourceText& text) { return text.derived<commonestIndentStep>(); }

std::string declareReference(const std::string& type, const std::string& name,
                             const SourceText& style) {
  int left = 0;
  int right = 0;
  for (std::size_t i = 1; i < style.tokens().size(); ++i) {
    const Token& before = style[i - 1];
    const Token& sign = style[i];
    const Token& after = style[i + 1];
    if (!isOneOf(sign.text, {"&", "*"}) || !after.isName() ||
        !(before.isName() || before == "const"))
      continue;
    const bool spaceBefore = before.end() < sign.offset;
    const bool spaceAfter = sign.end() < after.offset;
    left += int(spaceAfter && !spaceBefore);
    right += int(spaceBefore && !spaceAfter);
  }
  return type + (right > left ? " &" : "& ") + name;
}

}  // namespace rehome
