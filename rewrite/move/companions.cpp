#include "rewrite/move/companions.h"

#include "rewrite/edit/layout.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/move/needs.h"
#include "support/collections.h"

namespace rehome {
namespace {

Text cutOut(const Companion& companion, const Move& move, const NewPlace& place,
            const std::string& indentation, Draft& draft) {
  const Symbol& symbol = *companion.symbol;
  const SourceText& text = draft.evidence.text(symbol.file);
  const DeclarationLayout layout = layoutOf(companion.extent, text);
  draft.removals.add(symbol.file, layout.whole(), symbol.parent);
  draft.plan.rehomed.push_back({symbol.file, layout.code});
  draft.plan.rehomesTypes |= symbol.kind == SymbolKind::Class || symbol.kind == SymbolKind::Enum;
  // A field of a class type needs that class complete, so no forward declaration will do.
  for (const FunctionFacts* code : companion.code(draft.evidence.facts))
    provide(move, *code, code->extent, place, draft.evidence, draft.includes);
  Text copy = Text::copy(symbol.file, text, layout.whole());
  copy.reindent(text.indentationAt(layout.code.begin), indentation);
  return indentation + copy;
}

/// It stays in its file, and so keeps its turn in the order of initialisation.
void requalifyDefinition(const Companion& companion, const Move& move, Draft& draft) {
  const FunctionFacts& definition = *companion.definition;
  const SourceText& text = draft.evidence.text(definition.file);
  std::size_t first = text.indexAt(definition.nameOffset);
  while (text[first - 1] == "::" && text[first - 2].isName()) first -= 2;
  const NameScope scope = scopeAt(definition.file, definition.nameOffset, 0, draft.evidence);
  draft.rewriterOf(definition.file)
      .replace({text[first].offset, definition.nameOffset},
               spell(*move.target, scope, draft.evidence.facts) + "::");
  draft.includes.need(definition.file, *move.target, definition.file);
}

}  // namespace

std::vector<Text> moveMemberCompanions(const MoveGroup& group, const std::string& indentation,
                                       Draft& draft) {
  std::vector<Companion> members = group.companions;
  std::erase_if(members, [](const Companion& one) { return !one.isMember(); });
  std::stable_sort(members.begin(), members.end(),
                   [](auto& a, auto& b) { return a.extent < b.extent; });
  const Move& move = group.moves.front();
  std::vector<Text> texts;
  for (const Companion& companion : members) {
    texts.push_back(cutOut(companion, move, {move.target->file}, indentation, draft));
    if (companion.definition != nullptr) requalifyDefinition(companion, move, draft);
  }
  return texts;
}

Text moveFileCompanions(const std::vector<const Companion*>& companions, const Move& move,
                        const Destination& destination, Draft& draft) {
  const std::string& indentation = destination.indentation;
  Text lines;
  bool isOpen = false;
  const auto setAnonymous = [&](bool wanted) {
    if (wanted != isOpen)
      lines += indentation + (wanted ? "namespace {\n\n" : "}  // namespace\n\n");
    isOpen = wanted;
  };
  for (const Companion* companion : companions) {
    const std::string& file = companion->symbol->file;
    const SourceText& text = draft.evidence.text(file);
    setAnonymous(anyOf(blocksAround(file, companion->extent.begin, draft.evidence.facts),
                       [&](const NamespaceBlock& block) {
                         return text[text.indexAt(block.extent.begin) + 1] == "{";
                       }));
    lines += cutOut(*companion, move, {destination.file}, indentation, draft) + "\n\n";
  }
  setAnonymous(false);
  return lines.slice({0, lines.size() - 2});
}

}  // namespace rehome
