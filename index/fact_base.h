#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/facts.h"

namespace rehome {

using SharedFacts = std::shared_ptr<const UnitFacts>;

/// One occurrence of a function's name, with the code that it stands in.
struct Reference {
  const FunctionFacts* from = nullptr;
  const Use* use = nullptr;
  const Call* call = nullptr;  ///< Null unless it is called there.
};

/// The facts of some units, read as one. What several units saw in one header counts once.
class FactBase {
 public:
  explicit FactBase(std::vector<SharedFacts> units);

  /// The same with declarations that an edit is about to add. They go before any of their ids.
  FactBase with(UnitFacts added) const;

  const std::vector<SharedFacts>& units() const { return units_; }
  const std::vector<const FunctionFacts*>& functions() const { return functions_; }
  const std::vector<const ClassFacts*>& classes() const { return classes_; }

  /// An empty symbol, with id 0, if no unit knows it.
  const Symbol& symbol(SymbolId id) const;
  /// The class whose definition has its name at the offset; 0 if no unit sees it.
  SymbolId classAt(const std::string& file, Offset offset) const;
  const ClassFacts* classFacts(SymbolId id) const;
  const std::vector<const FunctionFacts*>& declarationsOf(SymbolId id) const;
  const FunctionFacts* definitionOf(SymbolId id) const;
  std::vector<Reference> referencesTo(SymbolId id) const;

  std::vector<LayoutUse> layoutUsesOf(SymbolId classId) const;

  /// Null if no unit read the file.
  const FileFacts* file(const std::string& path) const;
  /// The names in the file that every unit which read it left unresolved.
  std::vector<BlindSpot> blindSpots(const std::string& path) const;
  const UnitFacts* unitOf(const std::string& path) const;

  bool isSameOrDerived(SymbolId derived, SymbolId base) const;
  /// True for the class itself and for those nested in it.
  bool isInside(SymbolId inner, SymbolId outer) const;

 private:
  struct Reading {
    const UnitFacts* unit;
    const FileFacts* file;
  };

  std::vector<SharedFacts> units_;
  std::vector<const FunctionFacts*> functions_;
  std::vector<const FunctionFacts*> everyReading_;
  std::vector<const ClassFacts*> classes_;
  std::unordered_map<SymbolId, const ClassFacts*> classesById_;
  std::unordered_map<SymbolId, std::vector<const FunctionFacts*>> declarations_;
  std::map<std::string, std::vector<Reading>> files_;
};

}  // namespace rehome
