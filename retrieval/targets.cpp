#include "retrieval/targets.h"

#include <algorithm>

#include "retrieval/related_classes.h"
#include "static_checks/filter.h"
#include "support/collections.h"

namespace rehome {

const CatalogueClass* cataloguedClass(SymbolId id, const Evidence& evidence) {
  const Symbol& symbol = evidence.symbol(id);
  if (symbol.kind != SymbolKind::Class || symbol.traits.isSystem) return nullptr;
  if (symbol.traits.isComplete) return evidence.catalogued(symbol);
  const auto named = evidence.catalogue.classesNamed("::" + symbol.qualifiedName());
  return named.size() == 1 ? named.front() : nullptr;
}

namespace {

/// Those that name the method, but for the other classes with a member of that name, which more
/// likely mean their own.
std::vector<const CatalogueFunction*> likelyCallersOf(const std::string& name,
                                                      const CatalogueFunction* definition,
                                                      const Catalogue& catalogue) {
  const auto& all = catalogue.functionsMentioning(name);
  if (definition == nullptr) return all;
  std::vector<const CatalogueFunction*> likely = catalogue.outsidersMentioning(name);
  if (definition->owner == nullptr) return likely;
  const auto& own = definition->owner->functions;
  const bool hasFewer = own.size() < all.size();
  for (const CatalogueFunction* function : hasFewer ? own : all) {
    if (std::ranges::binary_search(hasFewer ? all : own, function)) likely.push_back(function);
  }
  sortUnique(likely);
  return likely;
}

}  // namespace

Callers callersOf(const Symbol& method, const CatalogueFunction* definition,
                  const Evidence& evidence) {
  Callers callers;
  for (const CatalogueFunction* function :
       likelyCallersOf(method.name, definition, evidence.catalogue)) {
    if (function == definition || function->file->role != FileRole::Own) continue;
    if (!evidence.graph.reaches(function->file->path, method.file)) continue;
    ++callers.byClass[function->owner];
    ++callers.total;
    callers.functions.push_back(function);
  }
  return callers;
}

bool isImpossibleTarget(const CatalogueClass& known, const CatalogueClass* host,
                        const Evidence& evidence) {
  // Up or down a hierarchy is another refactoring.
  const bool isInHierarchy =
      host != nullptr && (host == &known || host->derivesFrom(known) || known.derivesFrom(*host));
  return isInHierarchy || known.file->role != FileRole::Own || whyNoTarget(known, evidence.graph);
}

std::vector<Target> targetsOf(const FunctionFacts& definition, const Callers& callers,
                              const std::vector<const CatalogueClass*>& related,
                              const std::vector<const CatalogueClass*>& nearest,
                              const Evidence& evidence) {
  const Symbol& method = evidence.symbol(definition.symbol);
  const CatalogueClass* host = evidence.catalogued(evidence.symbol(method.parent));
  std::vector<Target> targets;
  const auto add = [&](const CatalogueClass* known, Route route) {
    if (known == nullptr || anyOf(targets, [&](const Target& one) { return one.known == known; }) ||
        isImpossibleTarget(*known, host, evidence))
      return;
    const std::size_t* calls = lookUp(callers.byClass, known);
    if (!route.hasReceiver() && calls != nullptr && *calls == callers.total)
      route.kind = RouteKind::Caller;
    targets.push_back({known, std::move(route)});
  };
  for (const Route& route : receiverRoutes(definition, evidence.facts))
    add(cataloguedClass(route.type.classId, evidence), route);
  for (const Use& use : definition.uses) {
    for (const SymbolId id : {use.objectClass, use.symbol, evidence.symbol(use.symbol).parent})
      add(cataloguedClass(id, evidence), {});
  }
  constexpr std::size_t kMostCallingClasses = 6;
  for (const CatalogueClass* caller :
       highest({callers.byClass.begin(), callers.byClass.end()}, kMostCallingClasses))
    add(caller, {});
  for (const CatalogueClass* known : related) add(known, {});
  const std::size_t structural = targets.size();
  for (const CatalogueClass* known : nearest) add(known, {});
  for (Target& target : std::span(targets).subspan(structural)) target.isOnlyNear = true;
  return targets;
}

}  // namespace rehome
