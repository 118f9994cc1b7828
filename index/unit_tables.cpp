#include "index/unit_tables.h"

#include <algorithm>

#include "support/collections.h"

namespace rehome {
namespace {

/// The items whose member has the value. The first call groups all of them in the table.
template <class Table, class Item, class Member, class Key>
std::span<const Item* const> itemsWith(Member Item::* member, const Key& value,
                                       const std::vector<Item>& items, Table& table) {
  if (!table) {
    table.emplace();
    for (const Item& item : items) (*table)[item.*member].push_back(&item);
  }
  const auto* found = lookUp(*table, value);
  return found != nullptr ? *found : std::span<const Item* const>();
}

}  // namespace

const Symbol* UnitTables::symbol(SymbolId id) const {
  const auto found = std::ranges::lower_bound(facts_->symbols, id, {}, &Symbol::id);
  return found != facts_->symbols.end() && found->id == id ? &*found : nullptr;
}

std::span<const Symbol* const> UnitTables::symbolsNamed(std::string_view name) {
  return itemsWith(&Symbol::name, name, facts_->symbols, symbolsByName_);
}

SymbolId UnitTables::classAt(const std::string& file, Offset offset) {
  for (const Symbol* known :
       itemsWith(&Symbol::offset, offset, facts_->symbols, symbolsByOffset_)) {
    if (known->kind == SymbolKind::Class && known->file == file) return known->id;
  }
  return 0;
}

const ClassFacts* UnitTables::classFacts(SymbolId id) {
  const auto found = itemsWith(&ClassFacts::symbol, id, facts_->classes, classes_);
  return found.empty() ? nullptr : found.front();
}

std::span<const FunctionFacts* const> UnitTables::declarationsOf(SymbolId id) {
  return itemsWith(&FunctionFacts::symbol, id, facts_->functions, functionsBySymbol_);
}

std::span<const FunctionFacts* const> UnitTables::functionsOwnedBy(SymbolId owner) {
  return itemsWith(&FunctionFacts::owner, owner, facts_->functions, functionsByOwner_);
}

UnitTables::Functions UnitTables::functionsIn(const Region& region) {
  const FileTables& file = tablesOf(region.file);
  Functions found;
  for (const std::size_t i : file.extents.overlapping(region.span))
    found.push_back(file.functions[i]);
  return found;
}

std::vector<const VariableFacts*> UnitTables::variablesIn(const Region& region) {
  const FileTables& file = tablesOf(region.file);
  std::vector<const VariableFacts*> found;
  for (const std::size_t i : file.variableNames.overlapping(region.span))
    found.push_back(file.variables[i]);
  return found;
}

const BodyFacts* UnitTables::bodyOf(const FunctionFacts& function) {
  return valueAt(tablesOf(function.file).bodies, function.nameOffset);
}

std::span<const Reference> UnitTables::referencesTo(SymbolId id) {
  if (!references_) {
    references_.emplace();
    for (const FunctionFacts& function : facts_->functions) {
      std::vector<const Call*> calls(function.uses.size());
      for (const Call& call : function.calls) {
        if (call.use < calls.size() && calls[call.use] == nullptr) calls[call.use] = &call;
      }
      for (std::size_t i = 0; i < calls.size(); ++i)
        (*references_)[function.uses[i].symbol].push_back({&function, &function.uses[i], calls[i]});
    }
  }
  const auto* found = lookUp(*references_, id);
  return found != nullptr ? *found : std::span<const Reference>();
}

const UnitTables::FileTables& UnitTables::tablesOf(std::string_view file) {
  if (!files_) {
    auto& files = files_.emplace();
    for (const FunctionFacts& one : facts_->functions) files[one.file].functions.push_back(&one);
    for (const VariableFacts& one : facts_->variables) files[one.file].variables.push_back(&one);
    for (const BodyFacts& one : facts_->bodies)
      files[one.file].bodies.emplace(one.nameOffset, &one);
    for (auto& [path, tables] : files) {
      tables.extents = SpanIndex::of(tables.functions, &FunctionFacts::extent);
      tables.variableNames = SpanIndex::ofOffsets(tables.variables, &VariableFacts::nameOffset);
    }
  }
  static const FileTables none;
  const FileTables* found = lookUp(*files_, file);
  return found != nullptr ? *found : none;
}

}  // namespace rehome
