#include "rewrite/move/dependencies.h"

#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/move/needs.h"
#include "support/collections.h"

namespace rehome {
namespace {

Text cutOut(const MovedDependency& dependency, const Move& move, const NewPlace& place,
            const std::string& indentation, Draft& draft) {
  const Symbol& symbol = *dependency.symbol;
  const SourceText& text = draft.evidence.text(symbol.file);
  const DeclarationLayout layout =
      layoutOf({dependency.symbol->file, dependency.extent}, draft.evidence);
  draft.removals.add(symbol.file, layout.whole(), symbol.parent);
  draft.plan.rehomed.push_back({symbol.file, layout.code});
  draft.plan.rehomesTypes |= symbol.kind == SymbolKind::Class || symbol.kind == SymbolKind::Enum;
  // A field of a class type needs that class complete, so no forward declaration will do.
  for (const FunctionFacts* code : dependency.code(draft.evidence.facts))
    provide(move, *code, code->extent, place, draft.evidence, draft.includes);
  Text copy = Text::copy(symbol.file, text, layout.whole());
  copy.reindent(text.indentationAt(layout.code.begin), indentation);
  return indentation + copy;
}

/// `int Host::limit = f();` becomes `int Target::limit = f();` where it stands, which keeps the
/// order of initialisation.
void requalifyDefinition(const MovedDependency& dependency, const Move& move, Draft& draft) {
  const FunctionFacts& definition = *dependency.definition;
  const SourceText& text = draft.evidence.text(definition.file);
  const WrittenName name = writtenNameAtOffset(text, definition.nameOffset);
  const NameScope scope = scopeAt(definition.file, definition.nameOffset, 0, draft.evidence);
  draft.rewriterOf(definition.file)
      .replace(name.qualifier, spell(*move.asked.target, scope, draft.evidence.facts) + "::");
  draft.includes.need(definition.file, *move.asked.target, definition.file);
}

}  // namespace

std::vector<Text> moveMemberDependencies(const MoveGroup& group, const std::string& indentation,
                                         Draft& draft) {
  std::vector<MovedDependency> members = group.dependencies;
  std::erase_if(members, [](const MovedDependency& one) { return !one.isMember(); });
  std::stable_sort(members.begin(), members.end(),
                   [](auto& a, auto& b) { return a.extent < b.extent; });
  const Move& move = group.moves.front();
  std::vector<Text> texts;
  for (const MovedDependency& dependency : members) {
    texts.push_back(cutOut(dependency, move, {move.asked.target->file}, indentation, draft));
    if (dependency.definition != nullptr) requalifyDefinition(dependency, move, draft);
  }
  return texts;
}

Text moveFileDependencies(const std::vector<const MovedDependency*>& dependencies, const Move& move,
                          const Destination& destination, Draft& draft) {
  const std::string& indentation = destination.indentation;
  Text lines;
  bool isOpen = false;
  const auto setAnonymous = [&](bool wanted) {
    if (wanted != isOpen)
      lines += indentation + (wanted ? "namespace {\n\n" : "}  // namespace\n\n");
    isOpen = wanted;
  };
  for (const MovedDependency* dependency : dependencies) {
    const std::string& file = dependency->symbol->file;
    const SourceText& text = draft.evidence.text(file);
    setAnonymous(anyOf(blocksAround(file, dependency->extent.begin, draft.evidence.facts),
                       [&](const NamespaceBlock& block) {
                         return isAnonymousNamespaceAt(text, text.indexAt(block.extent.begin));
                       }));
    lines += cutOut(*dependency, move, {destination.file}, indentation, draft) + "\n\n";
  }
  setAnonymous(false);
  return lines.slice({0, lines.size() - 2});
}

}  // namespace rehome
