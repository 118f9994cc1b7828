#include "pipeline/kinds/extract/bodies.h"

#include <map>
#include <set>

#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/os/interruption.h"

namespace rehome {

BodyCount forEachBody(const Search& search, Session& session,
                      const std::function<void(const FunctionBody&, const Evidence&)>& visit) {
  Index& index = session.index();
  index.readBodies();
  std::map<std::pair<std::string, Offset>, const CatalogueClass*> wanted;
  std::vector<std::string> files;
  for (const Host& host : search.scope.hosts) {
    const auto add = [&](const CatalogueFile& file, const FunctionOutline& function) {
      const bool isSelected =
          host.isNamed || anyOf(host.paths, [&](const std::string& path) {
            return liesUnder(file.path, path) || liesUnder(host.file->path, path);
          });
      if (!isSelected || file.role != FileRole::Own ||
          (!index.isBuilt(file) && !contains(host.paths, file.path)))
        return;
      wanted[{file.path, function.offset}] = host.owner;
      if (files.empty() || files.back() != file.path) files.push_back(file.path);
    };
    if (host.owner != nullptr) {
      for (const CatalogueFunction* function : host.owner->functions)
        add(*function->file, *function->outline);
      continue;
    }
    for (const FunctionOutline& function : host.file->outline.functions) {
      if (index.catalogue().functionAt(host.file->path, function.offset)->owner == nullptr)
        add(*host.file, function);
    }
  }
  auto units = index.homesOf(files);
  std::erase_if(units, [](const Unit* unit) { return unit->isC; });
  index.load(units);
  BodyCount counts;
  std::set<const CatalogueClass*> classes;
  std::size_t done = 0;
  for (const Unit* unit : units) {
    throwIfInterrupted();
    const FactBase facts = index.factsOf({unit});
    const Evidence evidence = session.evidence(facts);
    for (const FunctionBody& body : bodiesIn(evidence)) {
      // Once only: an explicit instantiation repeats its template's body.
      const auto owner = wanted.extract({body.function.file, body.function.nameOffset});
      if (owner.empty() || !search.wantsFunction(body.function)) continue;
      ++counts.functions;
      if (owner.mapped() != nullptr) classes.insert(owner.mapped());
      if (!body.function.traits.hasErrors &&
          !whySuppressed(body.function, evidence, session.settings().ignored))
        visit(body, evidence);
    }
    session.reporter().progress("Ranking statements", ++done, units.size());
  }
  counts.classes = classes.size();
  return counts;
}

}  // namespace rehome
