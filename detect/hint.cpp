#include "detect/hint.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {

void Hint::weigh(std::string_view kind, NamedSignals found, const Catalogue& catalogue) {
  signals = std::move(found);
  logOdds = acceptanceOf(kind, signals, catalogue.bytesOf(smell.files));
}

bool HintSearch::mayEdit(const CatalogueFile& file) const {
  // A program such as xmltest.cpp is a test, though no word of its path says so.
  const bool isTestProgram =
      hasSubstring(toLower(stemOf(file.path)), "test") &&
      anyOf(file.outline.functions, [](const FunctionOutline& one) { return one.name == "main"; });
  return file.role == FileRole::Own && !isTestProgram && !isCSource(file.path) &&
         index.isBuilt(file) &&
         !anyOf(index.graph().dependantsOf(file),
                [](const CatalogueFile* user) { return isCSource(user->path); });
}

bool HintSearch::wants(const std::string& file) const {
  return std::ranges::binary_search(wanted, index.catalogue().file(file));
}

void HintSearch::forEachUnit(const std::vector<std::string>& files,
                             const std::function<void(const Unit&, const Evidence&)>& visit) const {
  auto units = index.homesOf(files);
  std::erase_if(units, [](const Unit* unit) { return unit->isC; });
  index.load(units);
  std::size_t done = 0;
  for (const Unit* unit : units) {
    throwIfInterrupted();
    const FactBase facts = index.factsOf({unit});
    if (!facts.units().empty()) visit(*unit, evidence(facts));
    index.reporter().progress("Searching", ++done, units.size());
  }
}

bool HintSearch::mayChange(const FunctionBody& body, const Evidence& evidence) const {
  return !body.function.traits.hasErrors && !body.function.traits.isFromMacro &&
         !whySuppressed(body.function, evidence, ignored);
}

std::string listOfNames(const std::vector<std::string>& names) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::string> parts;
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (seen.insert(name).second) parts.push_back("`" + name + "`");
  }
  if (parts.size() > kMostShown) {
    parts[kMostShown - 1] = fmt::format("{} more", parts.size() + 1 - kMostShown);
    parts.resize(kMostShown);
  }
  return parts.size() < 2
             ? join(parts, "")
             : join(std::span(parts).first(parts.size() - 1), ", ") + " and " + parts.back();
}

}  // namespace rehome
