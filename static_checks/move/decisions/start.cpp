#include "static_checks/move/decisions/decisions.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool callersHaveObjects(const Move& move, const Evidence& evidence) {
  return allOf(evidence.facts.referencesTo(move.asked.method->id), [&](const Reference& one) {
    const Symbol& caller = evidence.symbol(one.from->symbol);
    const Move* moved = move.moveOf(caller.id);
    const bool hasObject = moved != nullptr ? moved == &move || !moved->decided.isStatic
                                            : caller.isInstanceMember() ||
                                                  caller.kind == SymbolKind::Destructor ||
                                                  caller.kind == SymbolKind::Constructor;
    // A lambda may not have captured `this`, and an initialiser may run before the object exists.
    return hasObject && one.from->body.contains(one.use->name) &&
           !isInLambda(*one.from, one.use->name.begin);
  });
}

}  // namespace

void findDeclarations(Move& move, const Evidence& evidence) {
  const Symbol& method = *move.asked.method;
  const auto* first =
      findIf(evidence.facts.declarationsOf(method.id), [&](const FunctionFacts* one) {
        return !one->traits.isFriend &&
               (method.parent == 0 ? !one->traits.isDefinition : one->traits.isInClass);
      });
  move.found.definition = evidence.facts.definitionOf(method.id);
  move.found.declaration = first != nullptr ? *first : move.found.definition;
}

void decideForwarderForName(Move& move, const MoveOptions& options, const Evidence& evidence) {
  std::string& reason = move.decided.forwarderReason;
  if (reason.empty()) reason = whyRegisteredByName(*move.asked.method, evidence);
  if (!reason.empty() || options.breakApi) return;
  reason = whyNamedByString(*move.asked.method, evidence);
  if (!reason.empty()) reason += " (--break-api removes it)";
}

void decideRoute(Move& move, const Route& route, const Evidence& evidence) {
  move.decided.route = route;
  move.decided.hasRoute = true;
  move.decided.isStatic =
      route.kind == RouteKind::Static ||
      (route.kind == RouteKind::Caller &&
       (!move.asked.method->isInstanceMember() || !callersHaveObjects(move, evidence)));
  if (route.kind == RouteKind::Holder) move.decided.backReference = route.field;
}

}  // namespace rehome
