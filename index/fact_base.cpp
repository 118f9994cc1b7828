#include "index/fact_base.h"

#include <algorithm>
#include <utility>
#include "support/collections.h"
#include "support/names.h"

namespace rehome {

std::string Symbol::qualifiedName() const { return qualify(scope, name); }

bool Symbol::isOperator() const {
  constexpr std::string_view kKeyword = "operator";
  return name.starts_with(kKeyword) && name.size() > kKeyword.size() &&
         !isIdentifierCharacter(name[kKeyword.size()]);
}

FactBase::FactBase(std::vector<SharedFacts> units) : units_(std::move(units)) {
  for (const SharedFacts& unit : units_) {
    for (const FileFacts& file : unit->files) files_[file.path].push_back({unit.get(), &file});
    for (const ClassFacts& facts : unit->classes) {
      if (classesById_.emplace(facts.symbol, &facts).second) classes_.push_back(&facts);
    }
    for (const FunctionFacts& function : unit->functions) {
      everyReading_.push_back(&function);
      auto& known = declarations_[function.symbol];
      // A macro such as TEST_F writes a declaration and a definition at one place.
      const auto isSame = [&](const FunctionFacts* other) {
        return other->nameOffset == function.nameOffset && other->file == function.file &&
               (!function.traits.isFromMacro ||
                other->traits.isDefinition == function.traits.isDefinition);
      };
      if (anyOf(known, isSame)) continue;
      known.push_back(&function);
      functions_.push_back(&function);
    }
  }
}

FactBase FactBase::with(UnitFacts added) const {
  std::ranges::sort(added.symbols, {}, &Symbol::id);
  std::vector<SharedFacts> units{std::make_shared<const UnitFacts>(std::move(added))};
  append(units, units_);
  return FactBase(std::move(units));
}

const Symbol& FactBase::symbol(SymbolId id) const {
  static const Symbol unknown;
  const Symbol* best = &unknown;
  for (const SharedFacts& unit : units_) {
    const auto found = std::partition_point(unit->symbols.begin(), unit->symbols.end(),
                                            [&](const Symbol& known) { return known.id < id; });
    if (found == unit->symbols.end() || found->id != id) continue;
    if (found->kind != SymbolKind::Class || found->traits.isComplete) return *found;
    if (best == &unknown) best = &*found;
  }
  return *best;
}

SymbolId FactBase::classAt(const std::string& file, Offset offset) const {
  for (const SharedFacts& unit : units_) {
    for (const Symbol& known : unit->symbols) {
      if (known.offset == offset && known.kind == SymbolKind::Class && known.file == file)
        return known.id;
    }
  }
  return 0;
}

const ClassFacts* FactBase::classFacts(SymbolId id) const {
  const auto* found = lookUp(classesById_, id);
  return found != nullptr ? *found : nullptr;
}

const std::vector<const FunctionFacts*>& FactBase::declarationsOf(SymbolId id) const {
  static const std::vector<const FunctionFacts*> none;
  const auto* found = lookUp(declarations_, id);
  return found != nullptr ? *found : none;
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
  for (const FunctionFacts* function : everyReading_) {
    for (const Use& use : function->uses) {
      if (use.symbol != id || !seen.emplace(function->file, use.name.begin).second) continue;
      const auto index = std::uint32_t(&use - function->uses.data());
      references.push_back({function, &use, findIf(function->calls, [&](const Call& call) {
                              return call.use == index;
                            })});
    }
  }
  return references;
}

std::vector<LayoutUse> FactBase::layoutUsesOf(SymbolId classId) const {
  std::vector<LayoutUse> uses;
  for (const SharedFacts& unit : units_) {
    for (const LayoutUse& use : unit->layoutUses) {
      if (use.classId == classId) uses.push_back(use);
    }
  }
  return uses;
}

const FileFacts* FactBase::file(const std::string& path) const {
  const auto* readings = lookUp(files_, path);
  return readings != nullptr ? readings->front().file : nullptr;
}

const UnitFacts* FactBase::unitOf(const std::string& path) const {
  const auto* readings = lookUp(files_, path);
  if (readings == nullptr) return nullptr;
  const Reading* own =
      findIf(*readings, [&](const Reading& one) { return one.unit->file == path; });
  return own != nullptr ? own->unit : readings->front().unit;
}

std::vector<BlindSpot> FactBase::blindSpots(const std::string& path) const {
  const auto* readings = lookUp(files_, path);
  if (readings == nullptr) return {};
  std::vector<BlindSpot> spots = readings->front().file->blindSpots;
  const auto byOffset = [](const BlindSpot& a, const BlindSpot& b) { return a.offset < b.offset; };
  for (const Reading& reading : std::span(*readings).subspan(1)) {
    const auto& others = reading.file->blindSpots;
    std::erase_if(spots, [&](const BlindSpot& spot) {
      return !std::binary_search(others.begin(), others.end(), spot, byOffset);
    });
  }
  return spots;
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
