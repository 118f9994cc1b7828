#include "evaluation/studies/seeding.h"

#include <algorithm>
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

// A site that concerns more units is skipped, since each costs two thorough parses.
constexpr std::size_t kMostUnits = 6;

/// A detector must not be able to recognise a seed by the mover's habits. So the host parameter
/// gets a name without a word in it, and every position is drawn at random.
MovePlacement disguisedPlacement(Hash draw) {
  std::vector<std::string> names;
  for (const char letter : std::string_view("abcdefghkmnopqrstuvw")) names.emplace_back(1, letter);
  std::rotate(names.begin(), names.begin() + std::ptrdiff_t(hashOf("name", draw) % names.size()),
              names.end());
  return {.hostNames = std::move(names),
          .hostPosition = hashOf("parameter", draw),
          .declarationAfter = hashOf("declaration", draw),
          .definitionAfter = hashOf("definition", draw),
          .mustJoinTarget = true};
}

MoveRequest requestFor(const SeedSite& site) {
  // New accessors or a friend declaration would point at the method; a changed label does not.
  const MoveOptions options{.widening = Widening::Public,
                            .breakApi = true,
                            .placement = disguisedPlacement(site.draw),
                            .mayPassValues = false};
  return {{site.method}, site.wrongHome, options.plainest()};
}

/// The only method of a class would stand out, and a member of the same name would clash with it.
bool isPlausibleHome(const CatalogueClass& known, const Symbol& method) {
  return known.member(method.name) == nullptr && anyOf(known.functions, [&](const auto* function) {
           return function->outline->name != lastName(known.name);
         });
}

/// A definition that stayed in its old file would show where the method came from.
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
      const Hash draw = hashOf(signatureOf(method) + definition->file, number);
      std::vector<const CatalogueClass*> homes;
      for (const Route& route : receiverRoutes(*definition, facts)) {
        const CatalogueClass* known = cataloguedClass(route.type.classId, evidence);
        if (known != nullptr && !isImpossibleTarget(*known, host.owner, evidence) &&
            isPlausibleHome(*known, method))
          homes.push_back(known);
      }
      sortUnique(homes);
      if (!homes.empty())
        drawn[draw] = {{method, host.owner, definition->file},
                       homes[hashOf("home", draw) % homes.size()],
                       draw};
    }
  }
  std::vector<SeedSite> sites;
  for (auto& [draw, site] : drawn) {
    const auto units = unitsConcerned(requestFor(site), index);
    if (units.size() > kMostUnits) continue;
    const FactBase facts = index.factsOf(units);
    const Move move = checkMoves(requestFor(site), facts, session).moves.front();
    // The move can be undone only if the method takes its old class as a parameter.
    if (!move.verdict.refusals.empty() || !move.decided.route.hasReceiver() || !move.passesHost() ||
        move.keepsForwarder())
      continue;
    site.route = move.decided.route.kind;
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
