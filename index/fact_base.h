#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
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

/// A function with its statements. Both are null if there is none.
struct BodyReading {
  const FunctionFacts* function = nullptr;
  const BodyFacts* body = nullptr;
};

/// The facts of some units, read as one. What several units saw in one header counts once.
///
/// To make or copy one costs nothing that grows with the units' size, and a look-up costs about as
/// much as its answer is long. So prefer a look-up to a walk through `functions()`.
class FactBase {
 public:
  explicit FactBase(std::vector<SharedFacts> units);
  /// The units of all the parts, which keep the tables that they have made.
  static FactBase joining(std::span<const FactBase> parts);

  /// The same with declarations that an edit is about to add. They go before any of their ids.
  FactBase with(UnitFacts added) const;

  const std::vector<SharedFacts>& units() const;
  const std::vector<const FunctionFacts*>& functions() const;
  const std::vector<const ClassFacts*>& classes() const;

  /// Those of `functions()` that have the class's access rights; for 0, those that have none's.
  std::vector<const FunctionFacts*> functionsOwnedBy(SymbolId owner) const;
  /// Those of `functions()` whose extent shares a byte with the region.
  std::vector<const FunctionFacts*> functionsIn(const Region& region) const;
  /// Those of `functions()` whose extent holds the place.
  std::vector<const FunctionFacts*> functionsAt(const Place& place) const;
  /// The first function around the place in its file's unit, if its statements were read.
  BodyReading bodyAt(const Place& place) const;
  /// The variables of the file's unit whose names begin in the region.
  std::vector<const VariableFacts*> variablesIn(const Region& region) const;
  /// Each unit's symbols of that name, so one id may come several times.
  std::vector<const Symbol*> symbolsNamed(std::string_view name) const;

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

  /// `make()`, worked out only once for each subject and type of result. The subject must live as
  /// long as these facts, as a part of them does.
  template <class Result, class Make>
  const Result& remembered(const void* subject, Make make) const {
    static char type = 0;
    std::shared_ptr<const void>& result = slotFor(subject, &type);
    if (!result) result = std::make_shared<const Result>(make());
    return *static_cast<const Result*>(result.get());
  }

 private:
  struct State;

  std::shared_ptr<const void>& slotFor(const void* subject, const void* type) const;

  std::shared_ptr<State> state_;
};

}  // namespace rehome
