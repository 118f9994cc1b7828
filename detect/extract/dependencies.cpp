#include "detect/extract/dependencies.h"

#include <algorithm>

#include "support/names.h"

namespace rehome {

Dependencies::Dependencies(const FunctionBody& body, const Evidence& evidence)
    : evidence_(evidence), inside_(body.facts.blocks.front().span) {
  const auto addLocal = [&](LocalId id, Offset offset) {
    const Local& local = body.local(id);
    if (local.kind != LocalKind::Variable) return;
    add(EntityKind::Variable, id, offset, id);
    for (const SymbolId type : local.type.named) addType(type, offset);
  };
  for (LocalId id = 0; id < body.facts.locals.size(); ++id) addLocal(id, body.local(id).offset);
  for (const LocalUse& use : body.facts.uses) addLocal(use.local, use.offset);
  for (const Use& use : body.function.uses) {
    addSymbol(evidence.symbol(use.symbol), use.name.begin);
    if (use.isOnThis()) add(EntityKind::Field, use.symbol, use.name.begin);
  }
  for (const Token& token : body.text.tokensIn(inside_)) {
    if (!token.isName()) continue;
    for (const std::string& word : wordsOf(token.text))
      add(EntityKind::Word, hashOf(word), token.offset);
  }
  std::ranges::stable_sort(occurrences_, {}, &EntityUse::offset);
}

std::span<const EntityUse> Dependencies::in(Span span) const {
  return {std::ranges::lower_bound(occurrences_, span.begin, {}, &EntityUse::offset),
          std::ranges::lower_bound(occurrences_, span.end, {}, &EntityUse::offset)};
}

void Dependencies::add(EntityKind sort, Hash key, Offset offset, LocalId local) {
  if (!inside_.contains(offset)) return;
  const auto [entry, isNew] = ids_.try_emplace({sort, key}, entities.size());
  if (isNew) {
    entities.push_back({sort, local});
    ++distinct.at(std::size_t(sort));
  }
  Entity& entity = entities[entry->second];
  ++entity.occurrences;
  entity.first = std::min(entity.first, offset);
  entity.last = std::max(entity.last, offset);
  occurrences_.push_back({offset, entry->second});
}

void Dependencies::addScope(std::string_view scope, Offset offset) {
  for (; !scope.empty(); scope = scopeOf(scope)) add(EntityKind::Namespace, hashOf(scope), offset);
}

void Dependencies::addType(SymbolId id, Offset offset) {
  if (id == 0) return;
  add(EntityKind::Type, id, offset);
  const Symbol* outermost = &evidence_.symbol(id);
  while (outermost->parent != 0) outermost = &evidence_.symbol(outermost->parent);
  addScope(outermost->scope, offset);
}

void Dependencies::addSymbol(const Symbol& symbol, Offset offset) {
  if (symbol.kind == SymbolKind::Field || symbol.kind == SymbolKind::Variable)
    add(EntityKind::Variable, symbol.id, offset);
  if (symbol.kind == SymbolKind::Class || symbol.kind == SymbolKind::Enum ||
      symbol.kind == SymbolKind::Alias)
    return addType(symbol.id, offset);
  addType(symbol.type.classId, offset);
  symbol.parent != 0 ? addType(symbol.parent, offset) : addScope(symbol.scope, offset);
}

}  // namespace rehome
