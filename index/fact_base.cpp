#include "index/fact_base.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "index/unit_tables.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {

std::string Symbol::qualifiedName() const { return qualify(scope, name); }

bool Symbol::isOperator() const {
  constexpr std::string_view kKeyword = "operator";
  return name.starts_with(kKeyword) && name.size() > kKeyword.size() &&
         !isIdentifierCharacter(name[kKeyword.size()]);
}

/// The units, and the answers that several of them had to be asked for.
struct FactBase::State {
  using Functions = std::vector<const FunctionFacts*>;
  struct Reading {
    UnitTables* unit;
    const FileFacts* file;
  };
  struct Declarations {
    Functions inOrder;
    Functions byAddress;
  };

  void add(std::shared_ptr<UnitTables> unit) {
    units.push_back(unit->facts());
    for (const FileFacts& file : unit->facts()->files)
      files[file.path].push_back({unit.get(), &file});
    tables.push_back(std::move(unit));
  }

  const Declarations& declarationsOf(SymbolId id) {
    const auto [entry, isNew] = declarations.try_emplace(id);
    Declarations& known = entry->second;
    if (!isNew) return known;
    std::set<std::tuple<Offset, std::string_view, bool>> seen;
    for (const auto& unit : tables) {
      for (const FunctionFacts* function : unit->declarationsOf(id)) {
        const bool defines = function->traits.isDefinition;
        // A macro such as TEST_F writes a declaration and a definition at one place.
        if ((function->traits.isFromMacro ||
             !seen.contains({function->nameOffset, function->file, !defines})) &&
            seen.emplace(function->nameOffset, function->file, defines).second)
          known.inOrder.push_back(function);
      }
    }
    known.byAddress = known.inOrder;
    std::ranges::sort(known.byAddress);
    return known;
  }

  /// False if an earlier unit saw the same declaration.
  bool isFirstReading(const FunctionFacts& function) {
    return std::ranges::binary_search(declarationsOf(function.symbol).byAddress, &function);
  }

  void addFirstReadings(std::span<const FunctionFacts* const> readings, Functions& found) {
    for (const FunctionFacts* function : readings) {
      if (isFirstReading(*function)) found.push_back(function);
    }
  }

  UnitTables* unitOf(std::string_view path) {
    const auto* readings = lookUp(files, path);
    if (readings == nullptr) return nullptr;
    const Reading* own =
        findIf(*readings, [&](const Reading& one) { return one.unit->facts()->file == path; });
    return own != nullptr ? own->unit : readings->front().unit;
  }

  std::vector<SharedFacts> units;
  std::vector<std::shared_ptr<UnitTables>> tables;
  std::unordered_map<std::string_view, std::vector<Reading>> files;
  std::unordered_map<SymbolId, const Symbol*> symbols;
  std::unordered_map<SymbolId, const ClassFacts*> classesById;
  std::unordered_map<SymbolId, Declarations> declarations;
  std::optional<Functions> functions;
  std::optional<std::vector<const ClassFacts*>> classes;
  std::map<std::pair<const void*, const void*>, std::shared_ptr<const void>> remembered;
};

FactBase::FactBase(std::vector<SharedFacts> units) : state_(std::make_shared<State>()) {
  for (SharedFacts& unit : units) state_->add(std::make_shared<UnitTables>(std::move(unit)));
}

FactBase FactBase::joining(std::span<const FactBase> parts) {
  if (parts.size() == 1) return parts.front();
  FactBase joined(std::vector<SharedFacts>{});
  for (const FactBase& part : parts) {
    for (const auto& unit : part.state_->tables) joined.state_->add(unit);
  }
  return joined;
}

FactBase FactBase::with(UnitFacts added) const {
  std::ranges::sort(added.symbols, {}, &Symbol::id);
  const FactBase first({std::make_shared<const UnitFacts>(std::move(added))});
  return joining(std::array{first, *this});
}

const std::vector<SharedFacts>& FactBase::units() const { return state_->units; }

const std::vector<const FunctionFacts*>& FactBase::functions() const {
  if (state_->functions) return *state_->functions;
  auto& functions = state_->functions.emplace();
  for (const SharedFacts& unit : units()) {
    for (const FunctionFacts& function : unit->functions) {
      if (state_->isFirstReading(function)) functions.push_back(&function);
    }
  }
  return functions;
}

const std::vector<const ClassFacts*>& FactBase::classes() const {
  if (state_->classes) return *state_->classes;
  auto& classes = state_->classes.emplace();
  for (const SharedFacts& unit : units()) {
    for (const ClassFacts& facts : unit->classes) {
      if (classFacts(facts.symbol) == &facts) classes.push_back(&facts);
    }
  }
  return classes;
}

std::vector<const FunctionFacts*> FactBase::functionsOwnedBy(SymbolId owner) const {
  std::vector<const FunctionFacts*> found;
  for (const auto& unit : state_->tables)
    state_->addFirstReadings(unit->functionsOwnedBy(owner), found);
  return found;
}

std::vector<const FunctionFacts*> FactBase::functionsIn(const Region& region) const {
  std::vector<const FunctionFacts*> found;
  for (const auto& unit : state_->tables)
    state_->addFirstReadings(unit->functionsIn(region), found);
  return found;
}

std::vector<const FunctionFacts*> FactBase::functionsAt(const Place& place) const {
  return functionsIn({place.file, {place.offset, place.offset + 1}});
}

BodyReading FactBase::bodyAt(const Place& place) const {
  UnitTables* unit = state_->unitOf(place.file);
  if (unit == nullptr) return {};
  const auto around = unit->functionsIn({place.file, {place.offset, place.offset + 1}});
  const BodyFacts* body = around.empty() ? nullptr : unit->bodyOf(*around.front());
  return body != nullptr ? BodyReading{around.front(), body} : BodyReading();
}

std::vector<const VariableFacts*> FactBase::variablesIn(const Region& region) const {
  UnitTables* unit = state_->unitOf(region.file);
  return unit != nullptr ? unit->variablesIn(region) : std::vector<const VariableFacts*>();
}

std::vector<const Symbol*> FactBase::symbolsNamed(std::string_view name) const {
  std::vector<const Symbol*> found;
  for (const auto& unit : state_->tables) append(found, unit->symbolsNamed(name));
  return found;
}

const Symbol& FactBase::symbol(SymbolId id) const {
  static const Symbol unknown;
  const auto [entry, isNew] = state_->symbols.try_emplace(id, &unknown);
  const Symbol*& best = entry->second;
  if (!isNew) return *best;
  for (const auto& unit : state_->tables) {
    const Symbol* found = unit->symbol(id);
    if (found == nullptr) continue;
    const bool isWhole = found->kind != SymbolKind::Class || found->traits.isComplete;
    if (isWhole || best == &unknown) best = found;
    if (isWhole) break;
  }
  return *best;
}

SymbolId FactBase::classAt(const std::string& file, Offset offset) const {
  for (const auto& unit : state_->tables) {
    if (const SymbolId id = unit->classAt(file, offset); id != 0) return id;
  }
  return 0;
}

const ClassFacts* FactBase::classFacts(SymbolId id) const {
  const auto [entry, isNew] = state_->classesById.try_emplace(id, nullptr);
  if (!isNew) return entry->second;
  for (const auto& unit : state_->tables) {
    if (entry->second == nullptr) entry->second = unit->classFacts(id);
  }
  return entry->second;
}

const std::vector<const FunctionFacts*>& FactBase::declarationsOf(SymbolId id) const {
  return state_->declarationsOf(id).inOrder;
}

const FunctionFacts* FactBase::definitionOf(SymbolId id) const {
  const auto* found =
      findIf(declarationsOf(id), [](const auto* one) { return one->traits.isDefinition; });
  return found != nullptr ? *found : nullptr;
}

std::vector<Reference> FactBase::referencesTo(SymbolId id) const {
  std::vector<Reference> references;
  std::set<std::pair<std::string_view, Offset>> seen;
  // Under other macros, another unit may have seen a call that the first did not.
  for (const auto& unit : state_->tables) {
    for (const Reference& one : unit->referencesTo(id)) {
      if (seen.emplace(one.from->file, one.use->name.begin).second) references.push_back(one);
    }
  }
  return references;
}

std::vector<LayoutUse> FactBase::layoutUsesOf(SymbolId classId) const {
  std::vector<LayoutUse> uses;
  for (const SharedFacts& unit : units()) {
    for (const LayoutUse& use : unit->layoutUses) {
      if (use.classId == classId) uses.push_back(use);
    }
  }
  return uses;
}

const FileFacts* FactBase::file(const std::string& path) const {
  const auto* readings = lookUp(state_->files, path);
  return readings != nullptr ? readings->front().file : nullptr;
}

const UnitFacts* FactBase::unitOf(const std::string& path) const {
  const UnitTables* unit = state_->unitOf(path);
  return unit != nullptr ? unit->facts().get() : nullptr;
}

std::vector<BlindSpot> FactBase::blindSpots(const std::string& path) const {
  const auto* readings = lookUp(state_->files, path);
  if (readings == nullptr) return {};
  std::vector<BlindSpot> spots = readings->front().file->blindSpots;
  const auto byOffset = [](const BlindSpot& a, const BlindSpot& b) { return a.offset < b.offset; };
  for (const State::Reading& reading : std::span(*readings).subspan(1)) {
    const auto& others = reading.file->blindSpots;
    std::erase_if(spots, [&](const BlindSpot& spot) {
      return !std::binary_search(others.begin(), others.end(), spot, byOffset);
    });
  }
  return spots;
}

std::shared_ptr<const void>& FactBase::slotFor(const void* subject, const void* type) const {
  return state_->remembered[{subject, type}];
}

bool FactBase::isSameOrDerived(SymbolId derived, SymbolId base) const {
  const ClassFacts* facts = classFacts(derived);
  return base != 0 && (derived == base || (facts != nullptr && contains(facts->ancestors, base)));
}

bool FactBase::isInside(SymbolId inner, SymbolId outer) const {
  for (; inner != 0; inner = symbol(inner).parent) {
    if (inner == outer) return true;
  }
  return false;
}

}  // namespace rehome
