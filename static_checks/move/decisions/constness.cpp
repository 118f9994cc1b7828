#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool changesTarget(const Use& use, const Move& move, const Evidence& evidence) {
  const auto changesOwn = [&](const Use& one, const Symbol& member) {
    return member.isFunction() ? member.isInstanceMember() && !member.traits.isConst
                               : one.traits.mutates && member.isInstanceMember() &&
                                     !member.type.isReference() && !isMutable(member, evidence);
  };
  const bool changesWhole =
      use.traits.mutatesPointee || (use.role == Role::Address && use.traits.mutates);
  if (const ReceiverUse* receiver = move.receiverAt(use)) {
    const SourceText& text = evidence.text(move.found.definition->file);
    // The facts do not say whether the result of `tank(1)` is changed, so the member after it must
    // tell.
    const Use* next = memberAfter(receiver->span, *move.found.definition, text);
    const bool isUnread =
        move.decided.route.isOpaque() && use.role == Role::Other && next != nullptr;
    return isUnread ? changesOwn(*next, evidence.symbol(next->symbol)) : changesWhole;
  }
  if (const Equivalent* equivalent = move.equivalentOf(use)) {
    const Symbol& own = evidence.symbol(equivalent->own);
    const Symbol& member = evidence.symbol(use.symbol);
    if (own.id == 0) return changesWhole;
    const bool isCopied = member.isFunction() && !member.type.isReference();
    // An object that the host only pointed to may be a part of the target.
    const bool changesPart = own.type.holding == Holding::Value && member.type.isPointerLike() &&
                             use.traits.mutatesPointee;
    return changesPart || (changesOwn(use, own) && (own.isFunction() || !isCopied));
  }
  const Move* callee = move.moveOf(use.symbol);
  return callee != nullptr && callee != &move && callee->decided.hasRoute &&
         !callee->decided.isConst && move.sharesThisWith(*callee) &&
         (use.isOnThis() || callee->decided.route.kind == RouteKind::Caller);
}

}  // namespace

void decideConstness(Move& move, const Evidence& evidence) {
  const Route& route = move.decided.route;
  if (move.staysInHierarchy() || (move.group->createsTarget && !move.decided.isStatic)) {
    move.decided.isConst = move.asked.method->traits.isConst;
    return;
  }
  if (route.kind == RouteKind::Parameter && route.tail.empty()) {
    move.decided.isConst = route.type.holding == Holding::Value || route.type.isConst;
    return;
  }
  const Symbol& backReference = evidence.symbol(move.decided.backReference);
  const bool changesBackReference = backReference.isFunction()
                                        ? !backReference.traits.isConst
                                        : backReference.id != 0 &&
                                              backReference.type.holding == Holding::Value &&
                                              !move.decided.hostIsConst;
  // Overloads that differ only in const must still differ after the move.
  const bool hasConstOverload =
      !move.asked.method->traits.isConst && anyOf(move.group->moves, [&](const Move& other) {
        return other.asked.method->traits.isConst && other.asked.name == move.asked.name &&
               other.asked.method->parameterTypes == move.asked.method->parameterTypes;
      });
  move.decided.isConst = !move.decided.isStatic && !changesBackReference && !hasConstOverload &&
                         !anyOf(move.bodyUses(), [&](const Use* use) {
                           return use->role != Role::Capture && changesTarget(*use, move, evidence);
                         });
}

}  // namespace rehome
