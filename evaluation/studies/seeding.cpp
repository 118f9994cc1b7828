#include "evaluation/studies/seeding.h"

#include <map>

#include "pipeline/hosts.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "rewrite/move/destination.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

// Each costs two thorough parses.
constexpr std::size_t kMostUnits = 6;

MoveRequest requestFor(const SeedSite& site) {
  // New accessors or a friend declaration would point at the method; a changed label does not.
  const MoveOptions options{.widening = Widening::Public, .breakApi = true, .disguise = site.lot};
  return {{site.method}, site.wrongHome, options.plainest()};
}

/// A class without behaviour would betray its first method, and one with a namesake would hide it.
bool couldHaveWritten(const CatalogueClass& known, const Symbol& method) {
  return known.member(method.name) == nullptr && anyOf(known.functions, [&](const auto* function) {
           return function->outline->name != lastName(known.name);
         });
}

/// A definition that cannot leave its file would be a tell.
bool wouldStayBehind(const SeedSite& site, std::vector<const Unit*> units, Session& session) {
  append(units, unitsOf({site.wrongHome, site.wrongHome->file}, session.index()));
  const FactBase facts = session.index().factsOf(units);
  try {
    chooseDestination(checkMoves(requestFor(site), facts, session).moves.front(), {},
                      session.evidence(facts), session.index().units(), /*mayLeave=*/true);
    return false;
  } catch (const CannotEdit&) {
    return true;
  }
}

}  // namespace

std::vector<SeedSite> seedSitesOf(Session& session, std::uint64_t number) {
  Index& index = session.index();
  std::map<Hash, SeedSite> drawn;
  for (const Host& host : selectHosts(session, {})) {
    if (host.owner == nullptr) continue;
    const FactBase facts = index.factsOf(unitsOf(host, index));
    const Evidence evidence = session.evidence(facts);
    for (const FunctionFacts* definition : definitionsOf(host, facts)) {
      const Symbol& method = facts.symbol(definition->symbol);
      if (!method.isInstanceMember() ||
          whyFiltered(*definition, evidence, session.settings().ignored))
        continue;
      const Hash lot = hashOf(signatureOf(method) + definition->file, number);
      std::vector<const CatalogueClass*> homes;
      for (const Route& route : receiverRoutes(*definition, facts)) {
        const CatalogueClass* known = cataloguedClass(route.type.classId, evidence);
        if (known != nullptr && !isImpossibleTarget(*known, host.owner, evidence) &&
            couldHaveWritten(*known, method))
          homes.push_back(known);
      }
      sortUnique(homes);
      if (!homes.empty())
        drawn[lot] = {
            {method, host.owner, definition->file}, homes[hashOf("home", lot) % homes.size()], lot};
    }
  }
  std::vector<SeedSite> sites;
  for (auto& [lot, site] : drawn) {
    const auto units = unitsConcerned(requestFor(site), index);
    if (units.size() > kMostUnits) continue;
    const FactBase facts = index.factsOf(units);
    const Move move = checkMoves(requestFor(site), facts, session).moves.front();
    // Only a method that takes its old class as a parameter has a way back.
    if (!move.refusals.empty() || !move.route.hasReceiver() || !move.passesHost() ||
        move.keepsForwarder())
      continue;
    site.route = move.route.kind;
    if (!wouldStayBehind(site, units, session)) sites.push_back(std::move(site));
  }
  return sites;
}

std::optional<Seed> plant(const SeedSite& site, Session& session) {
  const auto units = unitsConcerned(requestFor(site), session.index());
  ProposedEdit edit = proposeMove(requestFor(site), session);
  // The copy is never built, so units that only include a changed header are not worth a parse.
  if (!edit.verifyOnly(units).empty()) return std::nullopt;
  Seed seed{{.method = qualify(site.wrongHome->name, site.method.symbol.name),
             .target = site.method.host->name,
             .targetFile = site.method.host->file->path,
             .kind = "instance",
             .route = std::string(nameOf(site.route))}};
  for (const ChangedFile& file : edit.change()) seed.files.push_back({file.path, file.after.str()});
  return seed;
}

}  // namespace rehome
