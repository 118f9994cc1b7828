#include "static_checks/move/linking.h"
#include <fmt/core.h>
#include <algorithm>
#include <set>
#include "support/collections.h"

namespace rehome {
namespace {

bool definesMain(const std::string& source, const Evidence& evidence) {
  return anyOf(evidence.catalogue.file(source)->outline.functions,
               [](const FunctionOutline& one) { return one.name == "main" && one.scope.empty(); });
}

/// True if the program already calls something that only a source of those products defines.
bool linksAlready(const std::string& program, const std::vector<std::string>& products,
                  const Evidence& evidence) {
  std::set<std::string> defined;
  for (const CatalogueFunction& function : evidence.catalogue.functions()) {
    const std::string& file = function.file->path;
    if (isCppSource(file) && anyOf(evidence.units.homeOf(file)->products,
                                   [&](const auto& one) { return contains(products, one); }))
      defined.insert(function.name);
  }
  return anyOf(evidence.facts.functions(), [&](const FunctionFacts* code) {
    const Unit* home = evidence.units.homeOf(code->file);
    return isCppSource(code->file) && home != nullptr && contains(home->products, program) &&
           anyOf(code->uses, [&](const Use& use) {
             const Symbol& used = evidence.symbol(use.symbol);
             const FunctionFacts* body = evidence.facts.definitionOf(used.id);
             return !used.traits.isInternal && (body == nullptr || !body->traits.isInline) &&
                    defined.contains(used.qualifiedName());
           });
  });
}

/// The units that may call it. What has no name at its calls may be called wherever it is seen.
std::vector<const Unit*> callingUnitsOf(const Symbol& function, const std::string& origin,
                                        const Evidence& evidence) {
  const bool isNamed =
      function.isFunction() && !function.traits.isVirtual && !function.isOperator();
  std::vector<const Unit*> units = evidence.units.including(origin);
  if (!isNamed) return units;
  std::set<const Unit*> naming;
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(function.name)) {
    const auto isHere = [&](const Reference& one) { return one.from->file == file->path; };
    const auto isUnresolved = [&](const BlindSpot& spot) {
      return evidence.text(file->path).tokenAt(spot.offset) == function.name;
    };
    const bool mayCall =
        evidence.facts.file(file->path) == nullptr ||
        anyOf(evidence.facts.referencesTo(function.id), isHere) ||
        (file->path != origin && anyOf(evidence.facts.blindSpots(file->path), isUnresolved));
    if (!mayCall) continue;
    for (const Unit* unit : evidence.units.including(file->path)) naming.insert(unit);
  }
  std::erase_if(units, [&](const Unit* unit) { return !naming.contains(unit); });
  return units;
}

}  // namespace

std::string obstacleToLinking(const Symbol& function, const std::string& origin,
                              const std::string& source, const Evidence& evidence) {
  const Units& units = evidence.units;
  const std::vector<std::string> products = units.productsOf(source);
  const auto hasMain = [&](const CatalogueFile& file) { return definesMain(file.path, evidence); };
  if (source == origin) return "";
  if (!units.homeOf(source)->isListed || !isCppSource(source))
    return "the build does not compile " + source;
  if (products.empty() && std::ranges::count_if(evidence.catalogue.files(), hasMain) > 1 &&
      (definesMain(source, evidence) || definesMain(origin, evidence)))
    return source + " may be built into another program";
  if (isCppSource(origin)) {
    if (units.productsOf(origin) != products)
      return source + " is built into another program or library";
    return units.homeOf(origin)->flags.options != units.homeOf(source)->flags.options
               ? source + " is compiled with other flags"
               : "";
  }
  const bool isHidden = contains(units.homeOf(source)->flags.options, "-fvisibility=hidden") &&
                        !function.traits.isExported;
  if (isHidden && isInstalled(origin))
    return fmt::format("its library would not export {}", function.name);
  std::set<std::string> others;
  for (const Unit* unit : callingUnitsOf(function, origin, evidence)) {
    for (const std::string& product : unit->products) {
      if (!products.empty() && !product.empty() && !contains(products, product))
        others.insert(product);
    }
  }
  for (const std::string& program : others) {
    if (isHidden || !linksAlready(program, products, evidence))
      return fmt::format("{} may call {}, and is not known to link that file", program,
                         function.name);
  }
  return "";
}

}  // namespace rehome
