#include "static_checks/move/route_choice.h"

#include <fmt/core.h>

#include <optional>

#include <utility>
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/hierarchy.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool usesMovedField(const Move& move, const FactBase& facts) {
  return anyOf(move.found.definition->uses, [&](const Use& use) {
    const Symbol& used = facts.symbol(use.symbol);
    return use.isOnThis() && used.kind == SymbolKind::Field && used.parent == move.asked.host->id &&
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
  return anyOf(receiverUsesIn(*move.found.definition, route, evidence), isFollowed) ||
         anyOf(move.found.definition->uses, [&](const Use& use) {
           if (!use.isOnThis()) return false;
           const Move* callee = move.moveOf(use.symbol);
           if (callee == nullptr)
             return !options.directOnly &&
                    forwardedTo(evidence.symbol(use.symbol), route, evidence) != 0;
           return callee != &move && route.kind != RouteKind::Parameter &&
                  callee->decided.route.kind == route.kind &&
                  callee->decided.route.via == route.via;
         });
}

/// The routes whose receiver the body does not use directly: a field that only accessors or other
/// moved methods dereference, and chains such as `order.customer().address`.
std::vector<Route> indirectRoutes(const Move& move, const MoveOptions& options,
                                  const Evidence& evidence) {
  std::vector<Route> routes;
  const ClassFacts* host = evidence.facts.classFacts(move.asked.host->id);
  if (host != nullptr && move.asked.method->isInstanceMember()) {
    std::vector<SymbolId> fields = host->members;
    for (const Use& use : move.found.definition->uses) {
      if (use.isOnThis())
        fields.push_back(fieldBehind(evidence.symbol(use.symbol), evidence.facts));
    }
    for (const SymbolId id : fields) {
      const Symbol& field = evidence.symbol(id);
      if (field.kind == SymbolKind::Field && field.type.classId == move.asked.target->id)
        routes.push_back({RouteKind::Field, field.name, field.type, 0, id});
    }
  }
  for (const Move& other : move.group->moves) {
    const bool isHosts = other.decided.route.kind == RouteKind::Field &&
                         other.asked.host == move.asked.host &&
                         move.asked.method->isInstanceMember();
    if (other.asked.method != move.asked.method &&
        (isHosts || other.decided.route.kind == RouteKind::Expression))
      routes.push_back(other.decided.route);
  }
  const bool isWanted = !move.asked.isHelper && (options.assumeNonNull || !options.via.empty());
  std::erase_if(routes, [&](const Route& route) {
    return !isWanted && !worksOn(route, move, options, evidence);
  });
  if (!options.directOnly) append(routes, chainRoutes(move, evidence));
  return routes;
}

bool isCalledOnlyByTarget(const Move& move, const MoveOptions& options, const Evidence& evidence) {
  auto references = evidence.facts.referencesTo(move.asked.method->id);
  std::erase_if(references,
                [&](const Reference& one) { return one.from->symbol == move.asked.method->id; });
  return (!references.empty() || !options.mappings.empty()) && !move.keepsForwarder() &&
         allOf(references, [&](const Reference& one) {
           return move.moveOf(one.from->symbol) != nullptr ||
                  (one.from->owner == move.asked.target->id && !one.from->traits.isFriend);
         });
}

/// The routes that apply, in the order in which they are tried.
std::vector<Route> routesOf(Move& move, const MoveOptions& options, const Evidence& evidence) {
  if (move.isToNamespace()) return {{RouteKind::Static}};
  const auto& fields = move.group->fields;
  if (!fields.empty() && (usesMovedField(move, evidence.facts) ||
                          (!move.asked.isHelper && move.asked.method->isInstanceMember()))) {
    const Symbol& targetField = *fields.front().targetField;
    return {{RouteKind::Field, targetField.name, targetField.type, 0, targetField.id}};
  }
  if (!options.receiver.empty() && !move.asked.isHelper) {
    const auto given = givenRoute(move, options.receiver, evidence);
    return given ? std::vector{*given} : std::vector<Route>();
  }
  const auto isRuledOut = [&](const Route& route) {
    const bool isTargetItself =
        route.kind == RouteKind::Field && anyOf(options.mappings, [&](const Mapping& one) {
          return one.to == "this" && one.from == route.via;
        });
    return isTargetItself ||
           (!move.asked.isHelper && ((options.route && route.kind != *options.route) ||
                                     (!options.via.empty() && route.via != options.via &&
                                      options.route != RouteKind::Static)));
  };
  std::vector<Route> routes = receiverRoutes(*move.found.definition, evidence.facts);
  std::erase_if(routes, [&](const Route& route) {
    return route.type.classId != move.asked.target->id || isRuledOut(route) ||
           (move.asked.isHelper && !worksOn(route, move, options, evidence));
  });
  // An object that the body ignores is no stand-in for one that it works on.
  const auto isWorkedOn = [&](const Route& route) {
    return worksOn(route, move, options, evidence);
  };
  if (anyOf(routes, isWorkedOn)) std::erase_if(routes, std::not_fn(isWorkedOn));
  if (const Route inherited{RouteKind::Hierarchy};
      !isRuledOut(inherited) && canMoveInHierarchy(move, evidence)) {
    const bool usesThis = anyOf(move.found.definition->uses, std::mem_fn(&Use::isOnThis));
    if (usesThis || routes.empty()) return {inherited};
  }
  // If a receiver exists, its hazards are reported. Falling back to a static method would surprise
  // the user.
  if (!routes.empty() && !move.asked.isHelper) return routes;
  for (const Route& route : indirectRoutes(move, options, evidence)) {
    if (!anyOf(routes, [&](const Route& known) {
          return known.kind == route.kind && known.via == route.via;
        }))
      routes.push_back(route);
  }
  const bool mayUseBackReference = !options.directOnly || options.route == RouteKind::Holder;
  if (const auto route = mayUseBackReference ? holderRoute(move, evidence) : std::nullopt)
    routes.push_back(*route);
  if (isCalledOnlyByTarget(move, options, evidence)) routes.push_back({RouteKind::Caller});
  routes.push_back({RouteKind::Static});
  std::erase_if(routes, isRuledOut);
  return routes;
}

/// The steps whose outcome depends on whether the host or its values are passed, and then the
/// checks.
Move completed(Move move, const MoveOptions& options, const Evidence& evidence) {
  decideHostAccess(move, options, evidence);
  decideConstness(move, evidence);
  decideCallSites(move, evidence);
  decideAccess(move, evidence);
  checkHazards(move, evidence, move.verdict);
  offerMappings(move, evidence, move.verdict);
  return move;
}

Move tryRoute(Move move, const Route& route, const MoveOptions& options, const Evidence& evidence) {
  decideRoute(move, route, evidence);
  findReceivers(move, evidence);
  decideEquivalents(move, options, evidence);
  findUsesForCallees(move, evidence);
  decideNullTests(move, evidence);
  decideDroppedParameter(move, evidence);
  findDereferences(move, evidence);

  // `f(rate)` is neater than `f(host)`, if it is safe and as many callers can supply the value.
  Move withHost = completed(move, options, evidence);
  const bool mayPass = options.mayPassValues && !options.passHost &&
                       options.widening == Widening::None && move.decided.backReference == 0 &&
                       !move.staysInHierarchy();
  if (!mayPass || (!withHost.passesHost() && withHost.verdict.refusals.empty()) ||
      !decideToPassValues(move, evidence))
    return withHost;
  Move withValues = completed(std::move(move), options, evidence);
  const bool servesAsMany = withValues.decided.sites.size() >= withHost.decided.sites.size() ||
                            !withHost.verdict.refusals.empty();
  return withValues.verdict.refusals.empty() && servesAsMany ? withValues : withHost;
}

}  // namespace

Move chooseRoute(const Move& start, const MoveOptions& options, const Evidence& evidence) {
  Move move = start;
  std::optional<Move> best;
  for (const Route& route : routesOf(move, options, evidence)) {
    Move tried = tryRoute(move, route, options, evidence);
    if (tried.verdict.refusals.empty()) return tried;
    if (!best || applicabilityOf(tried.verdict.refusals) < applicabilityOf(best->verdict.refusals))
      best = std::move(tried);
  }
  if (best) return *best;
  if (!move.verdict.refusals.empty()) return move;
  move.verdict.refuse(
      RefusalCode::NoRoute, move.found.definition->file, move.found.definition->line,
      options.via.empty()
          ? fmt::format("no {} route leads to {}",
                        nameOf(options.route.value_or(RouteKind::Static)), move.asked.target->name)
          : fmt::format("{} is no parameter or field that leads to {}", options.via,
                        move.asked.target->name));
  return move;
}

}  // namespace rehome
