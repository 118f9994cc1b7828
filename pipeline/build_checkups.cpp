#include "pipeline/build_checkups.h"

#include <fmt/core.h>

#include <map>

#include "index/clang/flag_fitter.h"
#include "index/project/header_finder.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kMostUnitsToTry = 3;

/// For each of the commonest sets of flags, the unit that includes the most.
std::vector<const Unit*> unitsToTry(const std::vector<const Unit*>& units, const Index& index) {
  std::map<std::vector<std::string>, std::vector<const Unit*>> byOptions;
  for (const Unit* unit : units) byOptions[unit->flags.options].push_back(unit);
  std::vector<const std::vector<const Unit*>*> groups;
  groups.reserve(byOptions.size());
  for (const auto& [options, group] : byOptions) groups.push_back(&group);
  std::ranges::stable_sort(groups, std::greater(), [](const auto* one) { return one->size(); });
  keepFirst(groups, kMostUnitsToTry);

  std::vector<const Unit*> chosen;
  chosen.reserve(groups.size());
  for (const auto* group : groups) {
    chosen.push_back(std::ranges::max(*group, {}, [&](const Unit* unit) {
      const CatalogueFile& file = *index.catalogue().file(unit->file);
      return std::pair(unit->isListed, index.graph().includesOf(file).size());
    }));
  }
  return chosen;
}

/// The first with an `#include "..."` that leads nowhere, as before the build has generated it.
const Unit* unitLackingGeneratedHeader(const std::vector<const Unit*>& units, const Index& index) {
  HeaderFinder finder(index.root(), searchFoldersOf(index.database(), {}, index.root()));
  const auto lacksHeader = [&](const CatalogueFile* file) {
    return anyOf(index.graph().includesOf(*file), [&](const IncludeGraph::Edge& edge) {
      const IncludeOutline& include = *edge.include;
      return edge.to == nullptr && !include.isAngled && !include.isConditional &&
             finder.find({.name = include.name}, (index.root() / file->path).parent_path()).empty();
    });
  };
  const auto* found = findIf(units, [&](const Unit* unit) {
    return anyOf(index.graph().closureOf(*index.catalogue().file(unit->file)), lacksHeader);
  });
  return found != nullptr ? *found : nullptr;
}

/// Other errors may be only Clang's opinion of code that the build's compiler accepts.
Checkup describeErrors(const Unit& unit, const ParseOutcome& outcome, const Index& index) {
  const bool isFatal = outcome.firstError.ends_with(" not found") && unit.isListed;
  return {
      "parse",
      fmt::format("{} has errors: {}. {}", unit.file, oneLine(outcome.firstError),
                  outcome.remedy()),
      isFatal && !index.flagsAreGuessed() ? Checkup::Verdict::Broken : Checkup::Verdict::Doubtful};
}

Checkup examineOutcomes(const std::vector<const Unit*>& units,
                        const std::vector<const Unit*>& tried, const Index& index) {
  for (const Unit* unit : units) {
    const ParseOutcome* outcome = index.outcomeOf(*unit);
    if (outcome == nullptr) continue;
    if (!outcome->failure.empty()) {
      return {"parse", fmt::format("{}: its parse {}.", unit->file, outcome->failure),
              Checkup::Verdict::Broken};
    }
    if (!outcome->firstError.empty()) return describeErrors(*unit, *outcome, index);
  }
  std::vector<std::string> files;
  files.reserve(tried.size());
  for (const Unit* unit : tried) files.push_back(unit->file);
  sortUnique(files);
  const std::string finding = "no errors in " + join(files, ", ");
  if (describeCompromises(index.units().all()).empty()) return {"parse", finding};
  return {"parse", finding + ", but not with all of the build's flags; see the warning",
          Checkup::Verdict::Doubtful};
}

}  // namespace

Checkup examineDatabase(const Index& index) {
  const CompileDatabase& database = index.database();
  const std::string file = relativeIfUnder(database.file, index.root());
  if (index.flagsAreGuessed()) {
    return {
        "database",
        fmt::format("{}, so flags are guessed. Configure with "
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or pass -p.",
                    database.file.empty() ? "none" : file + " lists no C++ file of the project"),
        Checkup::Verdict::Doubtful};
  }
  if (database.units.empty()) return {"database", file};
  return {"database",
          fmt::format("{}, with {}{}", file, counted(database.units.size(), "command"),
                      database.writtenFor ? ", written for " + database.writtenFor->native() : "")};
}

Checkup examineParsing(const std::vector<const Unit*>& units, Index& index) {
  if (units.empty()) return {"parse", "there is no C++ file to try", Checkup::Verdict::Doubtful};
  std::vector<const Unit*> tried = unitsToTry(units, index);
  if (const Unit* suspect = unitLackingGeneratedHeader(units, index)) tried.push_back(suspect);
  index.load(tried);
  return examineOutcomes(units, tried, index);
}

}  // namespace rehome
