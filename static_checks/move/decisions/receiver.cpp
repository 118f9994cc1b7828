#include "static_checks/move/decisions/receiver.h"

#include "index/syntax/null_tests.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {

void findReceivers(Move& move, const Evidence& evidence) {
  for (const FunctionFacts* part : move.parts())
    append(move.found.receivers, receiverUsesIn(*part, move.decided.route, evidence));
}

void decideNullTests(Move& move, const Evidence& evidence) {
  if (!move.decided.route.hasReceiver() || !move.decided.route.type.isPointerLike()) return;
  const FunctionFacts& body = *move.found.definition;
  const SourceText& text = evidence.text(body.file);
  // Assertions are found in the text, because under NDEBUG their arguments leave no facts.
  move.decided.droppedStatements =
      leadingNonNullAssertions(text.tokensIn(body.body), move.decided.route.via);
  if (!move.asked.assumesNonNull) return;
  for (const ReceiverUse& one : move.found.receivers) {
    if (one.use->role != Role::NullTest || !body.body.contains(one.span) ||
        move.isDropped(one.span.begin) ||
        !macrosAround(body.file, one.span.begin, evidence.facts).empty())
      continue;
    const WrittenNullTest test = nullTestAround(text, rangeOf(one.span, text));
    if (const auto guard = nullGuardAround(text, test)) {
      move.decided.droppedStatements.push_back(*guard);
    } else if (const auto folded = foldNullTest(text, test)) {
      move.decided.foldedTests.push_back({folded->span, std::string(folded->replacement)});
    }
  }
}

void decideDroppedParameter(Move& move, const Evidence& evidence) {
  const Route& route = move.decided.route;
  if (route.kind != RouteKind::Parameter) return;
  const auto stillNeedsIt = [&](const FunctionFacts* part) {
    return anyOf(part->uses, [&](const Use& use) {
      return route.isReceiver(use, evidence.facts) && !move.isReplaced(use, evidence.facts);
    });
  };
  move.decided.dropsParameter = route.tail.empty() || !anyOf(move.parts(), stillNeedsIt);
}

void findDereferences(Move& move, const Evidence& evidence) {
  if (!move.decided.route.hasReceiver() || !passesThroughPointer(move, evidence)) return;
  const auto isReached = [](const Use& use) {
    return !use.traits.isConditional && !use.traits.followsDoubtfulCall;
  };
  const auto dereferences = [&](const ReceiverUse& one) {
    const Role role = one.use->role;
    return (!one.isPointer || role == Role::MemberAccess || role == Role::Dereference) &&
           isReached(*one.use);
  };
  const auto calleeDereferences = [&](const Use& use) {
    const Move* callee = move.moveOf(use.symbol);
    return usesReceiverIndirectly(use, move) && isReached(use) &&
           (callee == nullptr || callee->found.alwaysDereferences);
  };
  move.found.alwaysDereferences = anyOf(remainingReceivers(move, evidence), dereferences) ||
                                  anyOf(move.found.definition->uses, calleeDereferences);
}

bool isInRemovedTest(const ReceiverUse& receiver, const Move& move) {
  return move.isDropped(receiver.span.begin) ||
         anyOf(move.decided.foldedTests,
               [&](const FoldedTest& test) { return test.span.contains(receiver.span); });
}

std::vector<ReceiverUse> remainingReceivers(const Move& move, const Evidence& evidence) {
  std::vector<ReceiverUse> uses =
      receiverUsesIn(*move.found.definition, move.decided.route, evidence);
  std::erase_if(uses, [&](const ReceiverUse& one) {
    return one.use->role == Role::Capture || isInRemovedTest(one, move);
  });
  return uses;
}

bool usesReceiverIndirectly(const Use& use, const Move& move) {
  if (const Equivalent* equivalent = move.equivalentOf(use))
    return equivalent->reason != Equivalent::Reason::Asserted;
  const Move* callee = move.moveOf(use.symbol);
  return callee != nullptr && callee != &move && use.isOnThis() &&
         callee->decided.route.kind == RouteKind::Field && move.sharesThisWith(*callee);
}

bool startsAtPointerParameter(const Move& move) {
  const Route& route = move.decided.route;
  return route.kind == RouteKind::Parameter &&
         move.found.definition->parameters[route.parameter].type.isPointerLike();
}

std::vector<const Symbol*> pointerFieldsOnRoute(const Move& move, const Evidence& evidence) {
  std::vector<SymbolId> members = move.links();
  members.push_back(move.decided.route.field);
  std::vector<const Symbol*> fields;
  for (const SymbolId member : members) {
    const Symbol& field = evidence.symbol(fieldBehind(evidence.symbol(member), evidence.facts));
    if (field.type.isPointerLike() && !contains(fields, &field)) fields.push_back(&field);
  }
  return fields;
}

bool passesThroughPointer(const Move& move, const Evidence& evidence) {
  return move.decided.route.type.isPointerLike() || startsAtPointerParameter(move) ||
         !pointerFieldsOnRoute(move, evidence).empty();
}

}  // namespace rehome
