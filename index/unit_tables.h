#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "index/fact_base.h"
#include "index/syntax/span_index.h"

namespace rehome {

/// Look-ups in one unit's facts, which every FactBase with that unit shares. Each table is made
/// when it is first needed. Lists are in the order of the facts.
class UnitTables {
 public:
  using Functions = std::vector<const FunctionFacts*>;

  explicit UnitTables(SharedFacts facts) : facts_(std::move(facts)) {}

  const SharedFacts& facts() const { return facts_; }

  const Symbol* symbol(SymbolId id) const;
  std::span<const Symbol* const> symbolsNamed(std::string_view name);
  SymbolId classAt(const std::string& file, Offset offset);
  const ClassFacts* classFacts(SymbolId id);
  std::span<const FunctionFacts* const> declarationsOf(SymbolId id);
  std::span<const FunctionFacts* const> functionsOwnedBy(SymbolId owner);
  Functions functionsIn(const Region& region);
  std::vector<const VariableFacts*> variablesIn(const Region& region);
  const BodyFacts* bodyOf(const FunctionFacts& function);
  std::span<const Reference> referencesTo(SymbolId id);

 private:
  /// Empty until it is first needed.
  template <class Key, class Value>
  using Table = std::optional<std::unordered_map<Key, std::vector<Value>>>;

  struct FileTables {
    Functions functions;
    SpanIndex extents;  ///< Of those functions.
    std::vector<const VariableFacts*> variables;
    SpanIndex variableNames;
    std::unordered_map<Offset, const BodyFacts*> bodies;
  };

  const FileTables& tablesOf(std::string_view file);

  SharedFacts facts_;
  Table<std::string_view, const Symbol*> symbolsByName_;
  Table<Offset, const Symbol*> symbolsByOffset_;
  Table<SymbolId, const ClassFacts*> classes_;
  Table<SymbolId, const FunctionFacts*> functionsBySymbol_;
  Table<SymbolId, const FunctionFacts*> functionsByOwner_;
  Table<SymbolId, Reference> references_;
  std::optional<std::unordered_map<std::string_view, FileTables>> files_;
};

}  // namespace rehome
