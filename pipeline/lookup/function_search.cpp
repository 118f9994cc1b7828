#include "pipeline/lookup/function_search.h"

#include "support/collections.h"
#include "support/error.h"

namespace rehome {

Search searchOfFunctions(const std::vector<FoundMethod>& methods, Session& session) {
  Search search{.all = true};
  std::vector<Region> texts;
  for (const FoundMethod& method : methods) {
    const FactBase facts =
        session.index().factsOf(session.index().homesOf({method.definitionFile}));
    const FunctionFacts* definition = facts.definitionOf(method.symbol.id);
    const CatalogueFunction* function =
        definition != nullptr
            ? session.catalogue().functionAt(definition->file, definition->nameOffset)
            : nullptr;
    if (function == nullptr)
      throw Error("found no body of " + method.symbol.qualifiedName(), "Name its class instead.");
    const Host host = hostOf(*function);
    if (Host* same = findIf(search.scope.hosts, [&](const Host& one) {
          return one.owner == host.owner && one.file == host.file;
        })) {
      append(same->paths, host.paths);
    } else {
      search.scope.hosts.push_back(host);
    }
    search.scope.paths.push_back(definition->file);
    texts.push_back({definition->file, definition->extent});
  }
  sortUnique(search.scope.paths);
  const auto liesInside = [texts](const Place& place) {
    return anyOf(texts, [&](const Region& text) { return text.contains(place); });
  };
  search.wantsFunction = [liesInside](const FunctionFacts& one) {
    return liesInside({one.file, one.nameOffset});
  };
  search.wantsSite = [liesInside](const Region& site) { return liesInside(site.start()); };
  return search;
}

}  // namespace rehome
