#include "pipeline/lookup/excerpt.h"

#include "pipeline/kinds/extract/edit.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

Excerpt linesOf(const std::string& file, Span span, const Sources& sources) {
  const SourceText& text = sources.text(file);
  return {file, text.lineOf(text.leadingCommentStart(span.begin)), text.lineOf(span.end)};
}

std::vector<Excerpt> findExcerpts(const std::string& written, Session& session) {
  const Sources& sources = session.index().sources();
  if (const CatalogueClass* known = findClassIfAny(session, written))
    return {excerptOf(*known, sources)};
  const std::string file = written.substr(0, written.rfind(':'));
  if (session.catalogue().file(written) != nullptr) {
    const SourceText& text = sources.text(written);
    return {{written, 1, text.size() == 0 ? 0 : text.lineOf(text.size() - 1)}};
  }
  if (session.catalogue().file(file) != nullptr && hasSubstring(written.substr(file.size()), "-")) {
    const FileLines found = findLines(session, written, Overrun::IsCutOff);
    return {{found.file, found.lines.first, found.lines.last}};
  }
  if (session.catalogue().file(file) == nullptr && isCFamily(file))
    throw unknownFile(file, session.catalogue());
  if (!isCFamily(file) && isFile(session.index().root() / file))
    throw Error(file + " is no C++ source or header", "rehome shows only those.");
  const auto isNamedSo = [&](const CatalogueFunction& one) { return one.outline->name == written; };
  // A lone word that names no function is most likely a misspelt class.
  if (isIdentifier(written) && styleOf(written) == NameStyle::Pascal &&
      !anyOf(session.catalogue().functions(), isNamedSo))
    findClasses(session, written);
  std::vector<Excerpt> excerpts;
  for (const FoundMethod& method : findOverloads(session, written))
    excerpts.push_back(excerptOf(method, session));
  return excerpts;
}

}  // namespace

std::vector<Excerpt> excerptsNamed(const std::string& written, Session& session) {
  std::vector<Excerpt> excerpts = findExcerpts(written, session);
  for (const Excerpt& excerpt : excerpts) {
    const CatalogueFile* file = session.catalogue().file(excerpt.file);
    if (file == nullptr || file->role == FileRole::Excluded)
      throw Error(written + " is excluded from the project", "Ask for other code.");
  }
  return excerpts;
}

Excerpt excerptOf(const FoundMethod& method, Session& session) {
  Index& index = session.index();
  const FactBase facts = index.factsOf(index.homesOf({method.definitionFile}));
  const FunctionFacts* definition = facts.definitionOf(method.symbol.id);
  if (definition == nullptr) return {method.symbol.file, method.symbol.line, method.symbol.line};
  return linesOf(definition->file, definition->extent, index.sources());
}

Excerpt excerptOf(const CatalogueClass& known, const Sources& sources) {
  const SourceText& text = sources.text(known.file->path);
  const Offset name = known.outline->offset;
  std::size_t open = text.indexAt(name);
  while (open < text.tokens().size() && text[open] != "{") ++open;
  const Offset keyword = text.tokenAt(text.lineStart(name)).offset;
  return linesOf(known.file->path, {keyword, std::max(name, text[text.partner(open)].offset)},
                 sources);
}

std::string textOf(const Excerpt& excerpt, const Sources& sources) {
  std::string text;
  for (std::uint32_t line = excerpt.first; line <= excerpt.last; ++line)
    text.append(sources.text(excerpt.file).line(line)).append("\n");
  return text;
}

}  // namespace rehome
