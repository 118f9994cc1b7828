#include "index/cache/fact_cache.h"

#include <fmt/core.h>

#include <array>

#include "index/clang/parsing.h"
#include "index/syntax/span_index.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr const char* kBodies = "\nbodies";
constexpr const char* kFormer = "\nformer";

bool isConsistent(const FunctionFacts& function) {
  return allOf(function.calls, [&](const Call& call) { return call.use < function.uses.size(); }) &&
         allOf(function.uses, [&](const Use& use) {
           return use.subject != Subject::Parameter || use.parameter < function.parameters.size();
         });
}

/// No class lies inside itself, so that to follow parents comes to an end.
bool hasOutermostClass(const Symbol& symbol, const std::vector<Symbol>& symbols) {
  SymbolId outer = symbol.parent;
  for (int depth = 0; depth < kDeepestBrackets; ++depth) {
    const auto found = std::ranges::lower_bound(symbols, outer, {}, &Symbol::id);
    if (outer == 0 || found == symbols.end() || found->id != outer) return true;
    outer = found->parent;
  }
  return false;
}

std::vector<Place> functionsMissingIn(const UnitFacts& facts, const CatalogueFile& file) {
  std::vector<Span> extents;
  for (const FunctionFacts& function : facts.functions) {
    if (function.file == file.path) extents.push_back(function.extent);
  }
  const SpanIndex parsed(extents);
  std::vector<Place> missing;
  for (const FunctionOutline& function : file.outline.functions) {
    if (!parsed.covers(function.offset) && !parsed.covers(function.body.begin))
      missing.push_back({file.path, function.offset});
  }
  return missing;
}

}  // namespace

std::optional<ParseRecord> FactCache::find(const Unit& unit, Store& store) const {
  const auto isUnchanged = [&](const Dependency& file) {
    return sources_.hash(file.path) == file.content;
  };
  std::vector slots{slotOf(unit), slotOf(unit) + kFormer};
  // A parse that read the statements too has all that is needed.
  if (!options_.readsBodies)
    append(slots, std::array{slots[0] + kBodies, slots[0] + kBodies + kFormer});
  for (const std::string& slot : slots) {
    auto record = decode<ParseRecord>(store.load(Store::Table::Facts, slot).value_or(""));
    if (record && record->inputs == inputsOf(unit) && allOf(record->dependencies, isUnchanged) &&
        (record->outcome.failure.empty() || record->limits == limits()))
      return record;
  }
  return std::nullopt;
}

void FactCache::keep(const Unit& unit, const ParseRecord& record, Store& store) const {
  const std::string bytes = encode(record);
  const Store::Batch batch(store);
  if (store.load(Store::Table::Facts, slotOf(unit)) == bytes) return;
  store.rename(Store::Table::Facts, slotOf(unit), slotOf(unit) + kFormer);
  store.save(Store::Table::Facts, slotOf(unit), bytes);
}

ParseRecord FactCache::recordOf(const Unit& unit, UnitFacts facts) const {
  ParseRecord record{inputsOf(unit), std::exchange(facts.dependencies, {})};
  if (!facts.errors.empty()) {
    const Problem* missing =
        findIf(facts.errors, [](const Problem& one) { return !one.missingHeader.empty(); });
    const Problem& error = missing != nullptr ? *missing : facts.errors.front();
    record.outcome.firstError =
        error.file.empty() ? fmt::format("{}: {}", unit.file, error.message)
                           : fmt::format("{}:{}: {}", error.file, error.line, error.message);
  }
  for (const std::string& file : units_.filesOf(unit))
    append(record.outcome.inactiveFunctions, functionsMissingIn(facts, *catalogue_.file(file)));
  sortUnique(record.outcome.inactiveFunctions);
  record.facts = encode(facts);
  return record;
}

ParseRecord FactCache::recordOfFailure(const Unit& unit, const std::string& failure) const {
  ParseRecord record{.inputs = inputsOf(unit), .outcome = {failure}, .limits = limits()};
  for (const CatalogueFile* file : graph_.closureOf(*catalogue_.file(unit.file)))
    record.dependencies.push_back({file->path, file->content});
  return record;
}

std::string FactCache::slotOf(const Unit& unit) const {
  const std::string slot = unit.file + (options_.readsBodies ? kBodies : "");
  return options_.revisionCache ? options_.revisionCache->revision + ":" + slot : slot;
}

Hash FactCache::inputsOf(const Unit& unit) const {
  static const Hash version = hashOf(libclangVersion());
  const std::string arguments =
      replaceAll(join(argumentsFor(unit), "\n"), options_.root.native(), "\n");
  Hash inputs = hashOf(arguments, hashOf(join(units_.filesOf(unit), "\n"), version));
  // A new header can shadow another of the same name, though no file that was read has changed.
  for (const CatalogueFile* file : graph_.closureOf(*catalogue_.file(unit.file)))
    inputs = hashOf(file->path, inputs);
  return inputs;
}

Hash FactCache::limits() const {
  return hashOf(fmt::format("{} {}", options_.workers.timeout.count(), options_.workers.mebibytes));
}

std::optional<UnitFacts> decodeFacts(std::string_view bytes) {
  auto facts = decode<UnitFacts>(bytes);
  if (!facts || !allOf(facts->functions, isConsistent)) return std::nullopt;
  const auto& symbols = facts->symbols;
  const bool isSound =
      std::ranges::is_sorted(symbols, {}, &Symbol::id) &&
      allOf(symbols, [&](const Symbol& one) { return hasOutermostClass(one, symbols); });
  return isSound ? std::move(facts) : std::nullopt;
}

}  // namespace rehome
