#include "pipeline/excerpt.h"

namespace rehome {
namespace {

Excerpt linesOf(const std::string& file, Span span, const Sources& sources) {
  const SourceText& text = sources.text(file);
  return {file, text.lineOf(text.leadingCommentStart(span.begin)), text.lineOf(span.end)};
}

}  // namespace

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
