#include "rewrite/edit/file_frame.h"
#include <fmt/core.h>
#include <cctype>
#include "index/syntax/directives.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/new_files.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// True for a line that could only open a paragraph of a licence.
bool opensLegalParagraph(const std::string& words) {
  return anyOf(split("copyright,license,licence,permission is,warrant,redistribut", ","),
               [&](std::string_view phrase) { return hasSubstring(words, phrase); });
}

/// The comments at the top, up to the last paragraph that speaks of rights. What follows that
/// describes the file, and so does a long text before the first.
std::string licenceOf(const SourceText& text) {
  constexpr std::uint32_t kLongestTitle = 4;
  Span span;
  Offset legalStart = 0;
  Offset paragraph = 0;
  Offset legalEnd = 0;
  bool isLegal = false;
  for (const Token& comment : text.commentsIn({0, text[0].offset})) {
    if (span.empty()) span = comment.span();
    const std::string words = toLower(comment.text);
    const bool followsGap = text.lineOf(comment.offset) > text.lineOf(span.end) + 1;
    if (followsGap && !(isLegal && opensLegalParagraph(words))) break;
    span.end = comment.end();
    const bool partsParagraphs = words.find_first_not_of("/ \t\r") == std::string::npos;
    if (partsParagraphs && legalEnd == 0) paragraph = comment.offset;
    isLegal &= trim(words) != "//";
    for (const char* stem :
         {"copyright", "licen", "warrant", "liab", "permi", "redistrib", "notice", "endorse"})
      isLegal |= hasSubstring(words, stem);
    if (isLegal && legalEnd == 0) legalStart = paragraph;
    if (isLegal) legalEnd = span.end;
  }
  if (text.lineOf(legalStart) > text.lineOf(span.begin) + kLongestTitle) span.begin = legalStart;
  const std::string_view legal = legalEnd != 0 ? trim(text.slice({span.begin, legalEnd})) : "";
  const std::string words = toLower(legal);
  return hasSubstring(words, "copyright") || hasSubstring(words, "licen")
             ? std::string(legal) + "\n\n"
             : "";
}

/// `TAX_TABLE` for TaxTable.h, and `SYM3X3` for sym3x3.h.
std::string capitalsOf(const std::string& path) {
  std::string stem(stemOf(path));
  if (stem.find_first_of("0123456789") == std::string::npos)
    return inStyle(wordsOf(stem), NameStyle::Capitals);
  for (char& letter : stem)
    letter = isIdentifierCharacter(letter) ? char(std::toupper(static_cast<unsigned char>(letter)))
                                           : '_';
  return stem;
}

/// `SHOP_TAX_H` for tax.h, if order.h has `SHOP_ORDER_H`.
std::string guardLike(const std::string& old, const std::string& model, const std::string& path) {
  const std::string stem = capitalsOf(path);
  const std::string oldStem = capitalsOf(model);
  const std::vector<std::pair<std::string, std::string>> spellings{
      {oldStem, stem},
      {replaceAll(oldStem, "_", ""), replaceAll(stem, "_", "")},
      {std::string(stemOf(model)), std::string(stemOf(path))}};
  for (const auto& [from, to] : spellings) {
    const std::size_t at = from.empty() ? std::string::npos : old.rfind(from);
    if (at == std::string::npos || folderOf(model) != folderOf(path)) continue;
    std::string macro = std::string(old).replace(at, from.size(), to);
    if (isIdentifier(macro)) return macro;
  }
  // Of `SHOP_ITEMS_H_` in line_item.h, the project's name and the ending are still of use.
  const std::size_t ending = old.rfind("_H");
  const std::size_t firstGap = old.find('_', 1);
  const bool hasProject = ending != std::string::npos && firstGap < ending &&
                          !hasSubstring(oldStem, old.substr(0, firstGap));
  const std::string macro =
      (hasProject ? old.substr(0, firstGap + 1) : "") + stem +
      (ending != std::string::npos && isOneOf(old.substr(ending), {"_H_", "_HPP", "_HPP_"})
           ? old.substr(ending)
           : "_H");
  return isIdentifier(macro) ? macro : "HEADER_" + macro;
}

std::string_view macroAround(const Place& place, const Evidence& evidence) {
  const auto macros = macrosAround(place.file, place.offset, evidence.facts);
  return macros.empty() ? "" : evidence.text(place.file).slice(macros.front()->span);
}

}  // namespace

FileFrame frameFor(const NewFile& file, const Evidence& evidence) {
  FileFrame frame{replaceAll(licenceOf(evidence.text(file.sibling)), fileNameOf(file.sibling),
                             fileNameOf(file.path))};
  if (!isHeader(file.path)) return frame;
  const std::string model = modelHeaderFor(file.sibling, evidence.catalogue, evidence.graph);
  const auto directives =
      model.empty() ? std::vector<Directive>() : directivesOf(evidence.text(model));
  const Directive* guard = findIf(
      directives, [](const Directive& line) { return line.isGuard && line.name() == "define"; });
  if (guard == nullptr) {
    frame.opening += "#pragma once\n\n";
    return frame;
  }
  std::string macro = guardLike(std::string(guard->word(2)), model, file.path);
  while (!evidence.catalogue.filesMentioning(macro).empty()) macro += "_INCLUDED";
  frame.opening += fmt::format("#ifndef {0}\n#define {0}\n\n", macro);
  const Directive* end =
      findIf(directives, [](const Directive& line) { return line.isGuard && line.closes(); });
  const SourceText& text = evidence.text(model);
  const std::string_view last =
      end != nullptr ? trim(text.line(text.lineOf(end->span().begin))) : "";
  frame.closing = "\n\n" + (hasSubstring(last, guard->word(2)) &&
                                    hasSubstring(last, "/*") == last.ends_with("*/")
                                ? replaceAll(last, guard->word(2), macro)
                                : "#endif");
  return frame;
}

std::vector<FileFrame> namespacesAround(const Place& model, std::string_view outerScope,
                                        const Evidence& evidence) {
  const SourceText& text = evidence.text(model.file);
  std::vector<FileFrame> frames;
  for (const NamespaceBlock& block : blocksAround(model.file, model.offset, evidence.facts)) {
    if (frames.empty() && !outerScope.empty() && isWithinScope(outerScope, block.name) &&
        !isAnonymous(block, text))
      continue;
    std::size_t open = text.indexAt(block.extent.begin);
    const std::string_view macro = macroAround({model.file, block.extent.begin}, evidence);
    if (!macro.empty()) {
      if (frames.empty() || frames.back().opening != macro)
        frames.push_back({std::string(macro),
                          std::string(macroAround({model.file, block.extent.end - 1}, evidence))});
    } else if (isOneOf(text[open].text, {"namespace", "inline"})) {
      while (open < text.tokens().size() && text[open] != "{") ++open;
      const std::string indentation(text.indentationAt(block.extent.begin));
      const auto comments =
          text.commentsIn({block.extent.end, text.nextLineStart(block.extent.end - 1)});
      const Span closing{block.extent.end - 1,
                         comments.empty() ? block.extent.end : comments.front().end()};
      frames.push_back(
          {indentation + std::string(text.slice({block.extent.begin, text[open].end()})),
           indentation + std::string(text.slice(closing))});
    } else if (frames.empty()) {
      // The inner part of `namespace a::b {`, whose outer part is open already.
      frames.push_back({fmt::format("namespace {} {{", lastName(block.name)), "}"});
    }
  }
  return frames;
}

Text inNamespaces(const std::vector<FramedText>& texts) {
  Text lines;
  std::vector<FileFrame> open;
  const auto closeDownTo = [&](std::size_t depth) {
    for (std::string gap = "\n\n"; open.size() > depth; open.pop_back())
      lines += std::exchange(gap, "\n") + open.back().closing;
  };
  for (const auto& [text, namespaces] : texts) {
    std::size_t shared = 0;
    while (shared < std::min(open.size(), namespaces.size()) &&
           open[shared].opening == namespaces[shared].opening)
      ++shared;
    closeDownTo(shared);
    if (!lines.empty()) lines += "\n\n";
    while (open.size() < namespaces.size()) {
      open.push_back(namespaces[open.size()]);
      lines += open.back().opening + (open.size() == namespaces.size() ? "\n\n" : "\n");
    }
    lines += text;
  }
  closeDownTo(0);
  return lines;
}

}  // namespace rehome
