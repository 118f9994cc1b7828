#include "evaluation/studies/seeding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "pipeline/edits/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "pipeline/lookup/hosts.h"
#include "rewrite/move/destination.h"
#include "rewrite/move/move.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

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

/// A seed is never run, so it only has to compile. These obstacles concern behaviour, or code that
/// this build does not see.
bool onlyRisksBehaviour(const Refusal& refusal) {
  using enum RefusalCode;
  return contains(std::array{ByValue, MayBeNull, Reassigned, ChangesTrait, DescribesItself,
                             PerFileState, CallerUnseen, UnseenName, Stringified, EvaluationOrder,
                             MeaningChanged, NewWarning},
                  refusal.code);
}

std::vector<const Unit*> unitsToSeed(const SeedSite& site, const Index& index) {
  std::vector<const Unit*> units = unitsConcerned(requestFor(site), index);
  append(units, unitsOf({site.wrongHome, site.wrongHome->file}, index));
  sortUnique(units);
  return units;
}

/// Why the site gives no seed; empty if it may. Fills in its route.
std::string obstacleAt(SeedSite& site, Session& session) {
  // Such a name is one that many classes use, and reading them all would take long.
  constexpr std::size_t kMostUnits = 20;
  const auto units = unitsToSeed(site, session.index());
  if (units.size() > kMostUnits) return "too many units";
  const FactBase facts = session.index().factsOf(units);
  const MoveGroup group = checkMoves(requestFor(site), facts, session);
  for (const Refusal& refusal : group.refusals()) {
    if (!onlyRisksBehaviour(refusal)) return std::string(refusal.name());
  }
  const Move& move = group.moves.front();
  if (!move.decided.route.hasReceiver()) return "no receiver";
  // The move can be undone only if the method takes its old class as a parameter.
  if (!move.passesHost()) return "no use of the old class";
  if (move.keepsForwarder()) return "a forwarder";
  site.route = move.decided.route.kind;
  try {
    chooseDestination(move, {}, session.evidence(facts), session.index().units(),
                      /*mayLeave=*/true);
  } catch (const CannotEdit&) {
    // A definition that stayed in its old file would show where the method came from.
    return "a definition that cannot leave its file";
  }
  return "";
}

/// For each method, the sites that it could go to, in the order in which they are tried.
std::map<Hash, std::vector<SeedSite>> drawSites(Session& session, std::uint64_t number) {
  Index& index = session.index();
  std::map<Hash, std::vector<SeedSite>> drawn;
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
      std::map<Hash, const CatalogueClass*> homes;
      for (const Route& route : receiverRoutes(*definition, facts)) {
        const CatalogueClass* known = cataloguedClass(route.type.classId, evidence);
        if (known != nullptr && !isImpossibleTarget(*known, host.owner, evidence) &&
            isPlausibleHome(*known, method))
          homes[hashOf(known->name, draw)] = known;
      }
      for (const auto& [order, home] : homes)
        drawn[draw].push_back({{method, host.owner, definition->file}, home, draw});
    }
  }
  return drawn;
}

}  // namespace

std::vector<SeedSite> seedSitesOf(Session& session, std::uint64_t number) {
  std::vector<SeedSite> sites;
  std::map<std::string, std::size_t> obstacles;
  for (auto& [draw, ofMethod] : drawSites(session, number)) {
    for (SeedSite& site : ofMethod) {
      if (const std::string obstacle = obstacleAt(site, session); !obstacle.empty()) {
        ++obstacles[obstacle];
        continue;
      }
      sites.push_back(std::move(site));
      break;
    }
  }
  for (const auto& [obstacle, count] : obstacles)
    session.reporter().detail(fmt::format("{} passed over: {}", counted(count, "site"), obstacle));
  return sites;
}

FactBase factsFor(const SeedSite& site, Index& index) {
  return index.factsOf(unitsToSeed(site, index));
}

std::optional<Seed> plant(const SeedSite& site, const FactBase& facts, Session& session) {
  const Index& index = session.index();
  const MoveGroup group = checkMoves(requestFor(site), facts, session);
  ProposedEdit edit("", session);
  // This parses only the units that the definition leaves and joins.
  edit.choosePlan({{[&] {
    return PlanAttempt::Draft{
        planMoves(group, Strategy::Neat, session.evidence(facts), index.units()), group.bodies()};
  }}});
  if (edit.change().empty() || !allOf(edit.refusals(), onlyRisksBehaviour)) return std::nullopt;
  Seed seed{{.method = qualify(site.wrongHome->name, site.method.symbol.name),
             .target = site.method.host->name,
             .targetFile = site.method.host->file->path,
             .kind = "instance",
             .route = std::string(nameOf(site.route))}};
  for (const ChangedFile& file : edit.change()) seed.files.push_back({file.path, file.after.str()});
  return seed;
}

}  // namespace rehome
