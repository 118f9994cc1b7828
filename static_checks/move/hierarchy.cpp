#include "static_checks/move/hierarchy.h"
#include "support/collections.h"

namespace rehome {

bool movesUp(const Move& move, const FactBase& facts) {
  return facts.isSameOrDerived(move.asked.host->id, move.asked.target->id);
}

bool canMoveInHierarchy(const Move& move, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  const SymbolId target = move.asked.target->id;
  const bool isUp = movesUp(move, facts);
  if (!move.asked.method->isInstanceMember() ||
      (!isUp && !facts.isSameOrDerived(target, move.asked.host->id)))
    return false;
  const auto isAtHand = [&](const Use& use) {
    // `this` itself would change its type.
    if (use.subject == Subject::This)
      return use.role == Role::MemberAccess || use.role == Role::Capture;
    const Symbol& used = facts.symbol(use.symbol);
    return !use.isOnThis() || move.moveOf(used.id) != nullptr ||
           facts.isSameOrDerived(target, used.parent);
  };
  const auto hasTarget = [&](const Reference& call) {
    return (call.use->isOnThis() && move.moveOf(call.from->symbol) != nullptr) ||
           facts.isSameOrDerived(call.use->objectClass, target);
  };
  return allOf(move.found.definition->uses, isAtHand) &&
         (isUp ||
          (!move.keepsForwarder() && allOf(facts.referencesTo(move.asked.method->id), hasTarget)));
}

}  // namespace rehome
