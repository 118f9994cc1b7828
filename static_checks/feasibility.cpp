#include "static_checks/feasibility.h"

#include <fmt/core.h>

#include "static_checks/checks.h"
#include "static_checks/filter.h"
#include "support/collections.h"

namespace rehome {
namespace {

void checkTarget(Move& move, const Evidence& evidence) {
  const Symbol& target = *move.target;
  const CatalogueClass* catalogued = evidence.catalogued(target);
  if (target.id == move.host->id) {
    move.refuse(RefusalCode::SameClass, target.file, target.line, target.qualifiedName());
  } else if (target.traits.isSystem || catalogued == nullptr) {
    move.refuse(RefusalCode::NotEditable, target.file, target.line,
                target.qualifiedName() +
                    " is defined in a system header, by a macro or outside the project");
  } else if (const auto refusal = whyNoTarget(*catalogued, evidence.graph)) {
    move.refusals.push_back(*refusal);
  }
  for (const Symbol* side : {move.host, move.target}) {
    if (side->traits.isTemplate)
      move.refuse(RefusalCode::Template, side->file, side->line, side->qualifiedName());
  }
}

void checkMethod(Move& move, const Evidence& evidence) {
  const Symbol& method = *move.method;
  const auto refuse = [&](RefusalCode code, std::string subject) {
    move.refuse(code, method.file, method.line, std::move(subject));
  };
  if (const auto refusal = whyImmovable(method, evidence)) return move.refusals.push_back(*refusal);
  const auto& all = evidence.facts.declarationsOf(method.id);
  const auto* first = findIf(all, [&](const FunctionFacts* one) {
    return !one->traits.isFriend &&
           (method.parent == 0 ? !one->traits.isDefinition : one->traits.isInClass);
  });
  move.definition = evidence.facts.definitionOf(method.id);
  move.declaration = first != nullptr ? *first : move.definition;
  if (anyOf(all, [](const FunctionFacts* one) { return one->traits.isSpecialisation; })) {
    return refuse(RefusalCode::Template, method.qualifiedName());
  }
  const auto definitions = std::count_if(all.begin(), all.end(),
                                         [](const auto* one) { return one->traits.isDefinition; });
  if (definitions != 1 || (method.parent != 0 && first == nullptr) ||
      anyOf(all, [](const auto* one) { return one->traits.isFromMacro; })) {
    return refuse(RefusalCode::NoDefinition, method.qualifiedName());
  }
  if (move.definition->traits.isVariadic)
    refuse(RefusalCode::Signature,
           "has C-style variable arguments, which depend on the last named one");
  if (method.traits.needsRvalue)
    refuse(RefusalCode::Signature, "is qualified by &&, which a host parameter cannot keep");
  for (const FunctionFacts* part : move.parts()) {
    const Problem* error =
        findIf(evidence.facts.unitOf(part->file)->errors, [&](const Problem& one) {
          return !one.missingHeader.empty() ||
                 (one.file == part->file && part->extent.contains(one.offset));
        });
    if (error != nullptr)
      move.refuse(RefusalCode::ParseErrors, error->file, error->line, error->message);
  }
}

/// The routes that apply, in the order in which they are tried.
std::vector<Route> routesOf(const Move& move, const MoveOptions& options,
                            const Evidence& evidence) {
  std::vector<Route> routes = receiverRoutes(*move.definition, evidence.facts);
  std::erase_if(routes, [&](const Route& route) { return route.type.classId != move.target->id; });
  auto references = evidence.facts.referencesTo(move.method->id);
  std::erase_if(references,
                [&](const Reference& one) { return one.from->symbol == move.method->id; });
  if (!references.empty() && !move.keepsForwarder() && allOf(references, [&](const Reference& one) {
        return one.from->owner == move.target->id && !one.from->traits.isFriend;
      })) {
    routes.push_back({RouteKind::Caller});
  }
  routes.push_back({RouteKind::Static});
  std::erase_if(routes, [&](const Route& route) {
    return (options.route && route.kind != *options.route) ||
           (!options.via.empty() && route.via != options.via);
  });
  // A hazard on a receiver is for the user to weigh: a static method is not what they asked for.
  if (!routes.empty()) {
    const bool hasReceiver = routes.front().hasReceiver();
    std::erase_if(routes, [&](const Route& route) { return route.hasReceiver() != hasReceiver; });
  }
  return routes;
}

void settleCallerRoute(Move& move, const Evidence& evidence) {
  const auto references = evidence.facts.referencesTo(move.method->id);
  move.isStatic = !move.method->isInstanceMember() || anyOf(references, [&](const Reference& one) {
    const Symbol& caller = evidence.symbol(one.from->symbol);
    const bool hasObject = caller.isInstanceMember() || caller.kind == SymbolKind::Destructor ||
                           caller.kind == SymbolKind::Constructor;
    // A lambda may not have captured `this`, and an initialiser may run before the object exists.
    return !hasObject || !one.from->body.contains(one.use->name) ||
           anyOf(one.from->lambdas, [&](Span lambda) { return lambda.contains(one.use->name); });
  });
  move.isConst = !move.isStatic;
}

Move checkRoute(Move move, const Route& route, const MoveOptions& options,
                const Evidence& evidence) {
  move.route = route;
  move.isStatic = route.kind == RouteKind::Static;
  if (route.kind == RouteKind::Caller) settleCallerRoute(move, evidence);
  if (route.hasReceiver()) checkReceiver(move, evidence);
  checkHostState(move, options, evidence);
  checkBody(move, evidence);
  checkReachability(move, evidence);
  checkCallers(move, evidence);
  checkName(move, evidence);
  return move;
}

std::string reasonForForwarder(const Symbol& method, const MoveOptions& options) {
  if (options.keepForwarder) return "--keep-forwarder asks for one";
  const bool inPublicHeader = anyOf(options.publicHeaders, [&](const std::string& glob) {
    return matchesGlob(method.file, glob);
  });
  const bool isApi =
      method.access != Access::Private && (method.traits.isExported || inPublicHeader);
  return isApi && !options.breakApi ? "it is exported API (--break-api removes it)" : "";
}

}  // namespace

Move checkMove(SymbolId method, SymbolId target, const MoveOptions& options,
               const Evidence& evidence) {
  Move move{.method = &evidence.symbol(method), .target = &evidence.symbol(target)};
  move.host = &evidence.symbol(move.method->parent);
  move.name = options.name.empty() ? move.method->name : options.name;
  move.disguise = options.disguise;
  move.forwarderReason = reasonForForwarder(*move.method, options);
  checkMethod(move, evidence);
  checkTarget(move, evidence);
  if (!move.refusals.empty()) return move;

  std::optional<Move> first;
  for (const Route& route : routesOf(move, options, evidence)) {
    Move tried = checkRoute(move, route, options, evidence);
    if (tried.refusals.empty()) return tried;
    if (!first) first = std::move(tried);
  }
  if (first) return *first;
  move.refuse(RefusalCode::NoRoute, move.definition->file, move.definition->line,
              options.via.empty() ? fmt::format("no {} route leads to {}",
                                                nameOf(options.route.value_or(RouteKind::Static)),
                                                move.target->name)
                                  : fmt::format("{} is no parameter or field that leads to {}",
                                                options.via, move.target->name));
  return move;
}

}  // namespace rehome
