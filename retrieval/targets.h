// The fourth stage: every class that a method might move to.
#pragma once

#include <map>
#include <vector>

#include "retrieval/class_index.h"
#include "static_checks/evidence.h"
#include "static_checks/move/routes.h"

namespace rehome {

/// The functions that mention a method's name and can see its declaration, by their classes. It
/// rests on the catalogue, so it is a guess where other members share the name.
struct Callers {
  std::map<const CatalogueClass*, std::size_t> byClass;  ///< Free functions are under null.
  std::size_t total = 0;
  std::vector<const CatalogueFunction*> functions;
};

Callers callersOf(const Symbol& method, const CatalogueFunction* definition,
                  const Evidence& evidence);

struct Target {
  const CatalogueClass* known = nullptr;
  Route route;
  bool isOnlyNear = false;  ///< Nothing but its embedding retrieved it.
};

/// True for a class that is never a target of this host's methods. The host may be null.
bool isImpossibleTarget(const CatalogueClass& known, const CatalogueClass* host,
                        const Evidence& evidence);

/// The classes along every route, those that the body names or that call it, the related ones and
/// the nearest by embedding. Only the impossible ones are left out.
std::vector<Target> targetsOf(const FunctionFacts& definition, const Callers& callers,
                              const std::vector<const CatalogueClass*>& related,
                              const std::vector<const CatalogueClass*>& nearest,
                              const Evidence& evidence);

/// The catalogue's entry for a class, even where the host's units only declare it.
const CatalogueClass* cataloguedClass(SymbolId id, const Evidence& evidence);

}  // namespace rehome
