#include "static_checks/move/route_choice.h"

#include <fmt/core.h>

#include <functional>

#include "static_checks/move/checks.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool usesMovedField(const Move& move, const FactBase& facts) {
  return anyOf(move.definition->uses, [&](const Use& use) {
    const Symbol& used = facts.symbol(use.symbol);
    return use.isOnThis() && used.kind == SymbolKind::Field && used.parent == move.host->id &&
           move.carries(used);
  });
}

/// Whether the body does anything with the route's object: itself, through one of the host's
/// accessors, or in another moved method.
bool worksOn(const Route& route, const Move& move, const MoveOptions& options,
             const Evidence& evidence) {
  const auto isFollowed = [&](const ReceiverUse& one) {
    return route.kind != RouteKind::Field || !one.isPointer || route.isGiven ||
           one.use->role != Role::Other;
  };
  return anyOf(receiverUsesIn(*move.definition, route, evidence), isFollowed) ||
         anyOf(move.definition->uses, [&](const Use& use) {
           if (!use.isOnThis()) return false;
           const Move* callee = move.fellow(use.symbol);
           if (callee == nullptr)
             return !options.literal &&
                    forwardedTo(evidence.symbol(use.symbol), route, evidence) != 0;
           return callee != &move && route.kind != RouteKind::Parameter &&
                  callee->route.kind == route.kind && callee->route.via == route.via;
         });
}

/// The routes that only rehome's own insight finds: a pointer that just accessors or other moved
/// methods follow, and chains.
std::vector<Route> indirectRoutes(const Move& move, const MoveOptions& options,
                                  const Evidence& evidence) {
  std::vector<Route> routes;
  const ClassFacts* host = evidence.facts.classFacts(move.host->id);
  if (host != nullptr && move.method->isInstanceMember()) {
    std::vector<SymbolId> fields = host->members;
    for (const Use& use : move.definition->uses) {
      if (use.isOnThis())
        fields.push_back(fieldBehind(evidence.symbol(use.symbol), evidence.facts));
    }
    for (const SymbolId id : fields) {
      const Symbol& field = evidence.symbol(id);
      if (field.kind == SymbolKind::Field && field.type.classId == move.target->id)
        routes.push_back({RouteKind::Field, field.name, field.type, 0, id});
    }
  }
  for (const Move& other : move.group->moves) {
    const bool isHosts = other.route.kind == RouteKind::Field && other.host == move.host &&
                         move.method->isInstanceMember();
    if (other.method != move.method && (isHosts || other.route.kind == RouteKind::Expression))
      routes.push_back(other.route);
  }
  const bool isWanted = !move.isHelper && (options.assumeNonNull || !options.via.empty());
  std::erase_if(routes, [&](const Route& route) {
    return !isWanted && !worksOn(route, move, options, evidence);
  });
  if (!options.literal) append(routes, chainRoutes(move, evidence));
  return routes;
}

bool isCalledOnlyByTarget(const Move& move, const MoveOptions& options, const Evidence& evidence) {
  auto references = evidence.facts.referencesTo(move.method->id);
  std::erase_if(references,
                [&](const Reference& one) { return one.from->symbol == move.method->id; });
  return (!references.empty() || !options.mappings.empty()) && !move.keepsForwarder() &&
         allOf(references, [&](const Reference& one) {
           return move.fellow(one.from->symbol) != nullptr ||
                  (one.from->owner == move.target->id && !one.from->traits.isFriend);
         });
}

/// The routes that apply, in the order in which they are tried.
std::vector<Route> routesOf(Move& move, const MoveOptions& options, const Evidence& evidence) {
  const auto& fields = move.group->fields;
  if (!fields.empty() && (usesMovedField(move, evidence.facts) ||
                          (!move.isHelper && move.method->isInstanceMember()))) {
    const Symbol& way = *fields.front().way;
    return {{RouteKind::Field, way.name, way.type, 0, way.id}};
  }
  if (!options.receiver.empty() && !move.isHelper) {
    const auto given = givenRoute(move, options.receiver, evidence);
    return given ? std::vector{*given} : std::vector<Route>();
  }
  const auto isRuledOut = [&](const Route& route) {
    const bool isTargetItself =
        route.kind == RouteKind::Field && anyOf(options.mappings, [&](const Mapping& one) {
          return one.to == "this" && one.from == route.via;
        });
    return isTargetItself ||
           (!move.isHelper && ((options.route && route.kind != *options.route) ||
                               (!options.via.empty() && route.via != options.via)));
  };
  std::vector<Route> routes = receiverRoutes(*move.definition, evidence.facts);
  std::erase_if(routes, [&](const Route& route) {
    return route.type.classId != move.target->id || isRuledOut(route) ||
           (move.isHelper && !worksOn(route, move, options, evidence));
  });
  // A hazard on a receiver is for the user to weigh: a static method is not what they asked for.
  if (!routes.empty() && !move.isHelper) return routes;
  for (const Route& route : indirectRoutes(move, options, evidence)) {
    if (!anyOf(routes, [&](const Route& known) {
          return known.kind == route.kind && known.via == route.via;
        }))
      routes.push_back(route);
  }
  const bool mayHold = !options.literal || options.route == RouteKind::Holder;
  if (const auto holder = mayHold ? holderRoute(move, evidence) : std::nullopt)
    routes.push_back(*holder);
  if (isCalledOnlyByTarget(move, options, evidence)) routes.push_back({RouteKind::Caller});
  routes.push_back({RouteKind::Static});
  std::erase_if(routes, isRuledOut);
  return routes;
}

bool callersHaveObjects(const Move& move, const Evidence& evidence) {
  return allOf(evidence.facts.referencesTo(move.method->id), [&](const Reference& one) {
    const Symbol& caller = evidence.symbol(one.from->symbol);
    const Move* moved = move.fellow(caller.id);
    const bool hasObject = moved != nullptr ? moved == &move || !moved->isStatic
                                            : caller.isInstanceMember() ||
                                                  caller.kind == SymbolKind::Destructor ||
                                                  caller.kind == SymbolKind::Constructor;
    // A lambda may not have captured `this`, and an initialiser may run before the object exists.
    return hasObject && one.from->body.contains(one.use->name) &&
           !isInLambda(*one.from, one.use->name.begin);
  });
}

Move finish(Move move, const MoveOptions& options, const Evidence& evidence) {
  checkHostState(move, options, evidence);
  settleConstness(move, evidence);
  checkBody(move, evidence);
  checkReachability(move, evidence);
  checkCallers(move, options, evidence);
  checkName(move, evidence);
  offerMappings(move, evidence);
  return move;
}

Move checkRoute(Move move, const Route& route, const MoveOptions& options,
                const Evidence& evidence) {
  move.route = route;
  move.isSettled = true;
  move.isStatic = route.kind == RouteKind::Static ||
                  (route.kind == RouteKind::Caller &&
                   (!move.method->isInstanceMember() || !callersHaveObjects(move, evidence)));
  if (route.kind == RouteKind::Holder) move.holder = route.field;
  checkEquivalents(move, options, evidence);
  if (route.hasReceiver()) checkReceiver(move, options, evidence);
  Move withHost = finish(move, options, evidence);
  const bool mayPass =
      !options.passHost && options.widening == Widening::None && !move.disguise && move.holder == 0;
  if (!mayPass || (!withHost.passesHost() && withHost.refusals.empty()) ||
      !passValuesOnly(move, evidence))
    return withHost;
  Move withValues = finish(std::move(move), options, evidence);
  const bool servesAsMany =
      withValues.sites.size() >= withHost.sites.size() || !withHost.refusals.empty();
  return withValues.refusals.empty() && servesAsMany ? withValues : withHost;
}

}  // namespace

Move settleRoute(const Move& start, const MoveOptions& options, const Evidence& evidence) {
  Move move = start;
  std::optional<Move> best;
  for (const Route& route : routesOf(move, options, evidence)) {
    Move tried = checkRoute(move, route, options, evidence);
    if (tried.refusals.empty()) return tried;
    if (!best || applicabilityOf(tried.refusals) < applicabilityOf(best->refusals))
      best = std::move(tried);
  }
  if (best) return *best;
  if (!move.refusals.empty()) return move;
  move.refuse(RefusalCode::NoRoute, move.definition->file, move.definition->line,
              options.via.empty() ? fmt::format("no {} route leads to {}",
                                                nameOf(options.route.value_or(RouteKind::Static)),
                                                move.target->name)
                                  : fmt::format("{} is no parameter or field that leads to {}",
                                                options.via, move.target->name));
  return move;
}

}  // namespace rehome
