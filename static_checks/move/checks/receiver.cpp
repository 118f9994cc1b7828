#include <fmt/core.h>

#include <algorithm>
#include "index/syntax/expressions.h"
#include "static_checks/effects.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/decisions/receiver.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True for `&t.n`, and for an array that is not subscripted. A copy's field has another address.
bool takesFieldAddress(const FunctionFacts& body, const Evidence& evidence) {
  return anyOf(body.uses, [&](const Use& use) {
    const Symbol& used = evidence.symbol(use.symbol);
    return used.kind == SymbolKind::Field &&
           (use.role == Role::Address || use.traits.escapes ||
            (used.type.spelling.ends_with(']') &&
             evidence.text(body.file).tokenAt(use.name.end) != "["));
  });
}

/// Whether a call could change an object, or tell it from its copy.
bool mayNoticeCopy(const Symbol& callee, const Move& move, const Evidence& evidence) {
  const FactBase& facts = evidence.facts;
  if (!callee.isFunction() && callee.kind != SymbolKind::Constructor) return false;
  if (callee.traits.isSystem &&
      isOneOf(callee.name, {"printf", "fprintf", "puts", "fputs", "putchar", "operator<<", "endl"}))
    return false;
  const FunctionFacts* body = facts.isSameOrDerived(move.asked.target->id, callee.parent)
                                  ? facts.definitionOf(callee.id)
                                  : nullptr;
  return (callee.effect == Effect::Writes && callee.id != move.asked.method->id) ||
         (body != nullptr && anyOf(body->uses,
                                   [](const Use& use) {
                                     return use.subject == Subject::This && use.role == Role::Other;
                                   })) ||
         (body != nullptr && takesFieldAddress(*body, evidence));
}

/// True for `if (!one_) one_ = new Options; return *one_;`, which changes nothing after its first
/// call.
bool onlyCreatesOnFirstUse(const FunctionFacts& getter, const Evidence& evidence) {
  const Use* test = findIf(getter.uses, [](const Use& use) { return use.role == Role::NullTest; });
  const auto tokens = evidence.text(getter.file).tokensIn(getter.body);
  return test != nullptr && std::count(tokens.begin(), tokens.end(), "if") == 1 &&
         !contains(tokens, "else") && allOf(getter.uses, [&](const Use& use) {
           return !use.traits.mutates || (use.symbol == test->symbol && use.traits.isConditional);
         });
}

class ReceiverCheck {
 public:
  ReceiverCheck(const Move& move, const Evidence& evidence, MoveVerdict& verdict)
      : move_(move),
        route_(move.decided.route),
        body_(*move.found.definition),
        evidence_(evidence),
        verdict_(verdict),
        text_(evidence.text(body_.file)),
        uses_(remainingReceivers(move, evidence)) {}

  void run() {
    for (const ReceiverUse& one : uses_) {
      const bool inDecltype =
          isOperandOfDecltype(text_, text_.indexAt(one.span.begin)) && one.use->role == Role::Other;
      if (inDecltype || (!body_.body.contains(one.span) && one.use->role != Role::MemberAccess))
        refuse(RefusalCode::UsedWhole, one.span.begin);
    }
    if (route_.kind == RouteKind::Parameter) checkParameter();
    if (route_.type.isPointerLike()) checkPointerUses();
    if (passesThroughPointer(move_, evidence_)) checkNotNull();
    for (const Symbol* field : pointerFieldsOnRoute(move_, evidence_)) checkNotReassigned(*field);
    if (route_.isOpaque()) checkGivenExpression();
  }

 private:
  void refuse(RefusalCode code, Offset offset, const std::optional<FlagOffer>& offer = {}) {
    verdict_.refuse(code, body_.file, text_.lineOf(offset), route_.via, offer);
  }

  FlagOffer nonNullOffer() const {
    return {"--assume-nonnull", "", fmt::format("if `{}` is never null", route_.via)};
  }

  void checkParameter() {
    const bool isChain = !route_.tail.empty();
    for (const FunctionFacts* part : move_.parts()) {
      for (const Use& use : part->uses) {
        if (!isChain || !route_.isReceiver(use, evidence_.facts)) continue;
        if ((startsAtPointerParameter(move_) && use.traits.mutates) ||
            isInLambda(*part, use.name.begin))
          refuse(RefusalCode::Reassigned, body_.nameOffset);
      }
    }
    const Holding holding = body_.parameters[route_.parameter].type.holding;
    if (holding == Holding::SmartPointer) refuse(RefusalCode::UsedWhole, body_.nameOffset);
    for (const ReceiverUse& one : uses_) {
      if (holding == Holding::RvalueReference && one.use->role == Role::Other &&
          isHandedOut(one.span))
        refuse(RefusalCode::UsedWhole, one.span.begin);
    }
    if (holding == Holding::Value && (isChain || !isHarmlessCopy()))
      refuse(RefusalCode::ByValue, body_.nameOffset);
  }

  /// True for `return t;` and `throw (t);`, which move from an rvalue reference but copy `*this`.
  bool isHandedOut(Span name) const {
    std::size_t before = text_.indexAt(name.begin) - 1;
    while (text_[before] == "(") --before;
    return isOneOf(text_[before].text, {"return", "co_return", "throw"}) ||
           !macrosAround(body_.file, name.begin, evidence_.facts).empty();
  }

  /// A copy and its original cannot be told apart if copying does nothing else and nothing is
  /// written.
  bool isHarmlessCopy() const {
    const TypeFacts& result = move_.asked.method->type;
    return move_.asked.target->traits.isPlainData && !isCoroutine(body_, evidence_) &&
           !body_.traits.writesMemory && !body_.traits.hasIndirectCall && !result.isReference() &&
           !result.isPointerLike() &&
           !anyOf(body_.uses,
                  [&](const Use& use) {
                    return mayNoticeCopy(evidence_.symbol(use.symbol), move_, evidence_);
                  }) &&
           !takesFieldAddress(body_, evidence_) && allOf(uses_, [&](const ReceiverUse& one) {
             return !one.use->traits.mutatesPointee && one.use->role != Role::Address &&
                    !isInLambda(body_, one.span.begin);
           });
  }

  void checkPointerUses() {
    for (const ReceiverUse& one : uses_) {
      const Use& use = *one.use;
      if (!one.isPointer) continue;
      if (use.role == Role::NullTest) {
        return refuse(RefusalCode::MayBeNull, use.name.begin,
                      move_.asked.assumesNonNull ? std::nullopt : std::optional(nonNullOffer()));
      }
      if (use.traits.mutates && !use.traits.isCalled)
        return refuse(RefusalCode::Reassigned, use.name.begin);
      const bool isSmart = use.subject == Subject::Parameter
                               ? route_.type.holding == Holding::SmartPointer
                               : evidence_.symbol(use.symbol).type.holding == Holding::SmartPointer;
      const bool isFollowed = memberAfter(one.span, body_, text_) != nullptr;
      if (use.role == Role::Address || (isSmart && use.role == Role::Other && !isFollowed))
        refuse(RefusalCode::UsedWhole, use.name.begin);
    }
  }

  /// True if the caller is known to pass no null pointer, such as `&tank` or its own new `this`.
  bool passesObject(const Reference& reference) const {
    if (reference.call == nullptr) return false;
    const Move* caller = move_.moveOf(reference.from->symbol);
    if (route_.kind != RouteKind::Parameter) {
      return caller != nullptr && reference.use->isOnThis() &&
             (!caller->decided.hasRoute || caller->sharesThisWith(move_));
    }
    if (!route_.tail.empty() || route_.parameter >= reference.call->arguments.size()) return false;
    const Operand& argument = reference.call->arguments[route_.parameter];
    return argument.isNonNull || (caller != nullptr && caller != &move_ &&
                                  anyOf(caller->found.receivers, [&](const auto& one) {
                                    return one.span == argument.span;
                                  }));
  }

  void checkNotNull() {
    const bool isTested = anyOf(move_.found.receivers, [&](const ReceiverUse& one) {
      return isInRemovedTest(one, move_) &&
             macrosAround(body_.file, one.span.begin, evidence_.facts).empty();
    });
    const bool isAsserted = !move_.decided.droppedStatements.empty() && !isTested;
    auto references = evidence_.facts.referencesTo(move_.asked.method->id);
    if (route_.kind != RouteKind::Parameter) {
      std::erase_if(references, [&](const Reference& one) {
        return one.from->symbol == move_.asked.method->id && one.use->isOnThis();
      });
    }
    const bool callersKnow = !references.empty() && !move_.keepsForwarder() &&
                             allOf(references, [&](const auto& one) { return passesObject(one); });
    // Where fields move, checkOwnership demands that every host creates its own target.
    const bool isOwned = !move_.group->fields.empty() && route_.kind == RouteKind::Field;
    if (callersKnow || isOwned || (!isTested && (move_.found.alwaysDereferences || isAsserted)))
      return;
    if (move_.asked.assumesNonNull || route_.isGiven)
      return verdict_.assume(fmt::format("`{}` is never null when {} is called", route_.via,
                                         move_.asked.method->name));
    const auto isAboutNull = [](const Refusal& one) { return one.code == RefusalCode::MayBeNull; };
    if (!anyOf(verdict_.refusals, isAboutNull))
      refuse(RefusalCode::MayBeNull, body_.nameOffset, nonNullOffer());
  }

  void checkNotReassigned(const Symbol& field) {
    if (field.traits.isConst) return;
    // A lambda may run after the call, when the field points elsewhere.
    for (const Use& use : body_.uses) {
      if ((move_.receiverAt(use) != nullptr || usesReceiverIndirectly(use, move_)) &&
          isInLambda(body_, use.name.begin))
        refuse(RefusalCode::Reassigned, use.name.begin);
    }
    if (mayChangeDuring(field, body_, evidence_)) refuse(RefusalCode::Reassigned, body_.nameOffset);
  }

  /// The user's expression is taken on trust, but refused where the facts show that it has side
  /// effects or needs the host.
  void checkGivenExpression() {
    verdict_.assume(
        fmt::format("`{}` is the {} that {} is to work on, stays so during a call, and "
                    "has no side effects",
                    route_.via, move_.asked.target->name, move_.asked.method->name));
    for (const ReceiverUse& one : uses_) {
      for (const Use* step : one.steps) {
        const bool isRoot = step->begin == one.span.begin || step->subject == Subject::This;
        if (step->isOnThis() && !isRoot) refuse(RefusalCode::UsedWhole, step->name.begin);
      }
      std::vector<const Use*> names = one.steps;
      names.push_back(one.use);
      for (const Use* name : names) {
        const FunctionFacts* called = evidence_.facts.definitionOf(name->symbol);
        if (called == nullptr || !called->traits.writesMemory || called->traits.hasLocalStatic ||
            onlyCreatesOnFirstUse(*called, evidence_))
          continue;
        verdict_.refuse(RefusalCode::EvaluationOrder, body_.file, text_.lineOf(name->name.begin),
                        fmt::format("`{}` has side effects, and the callers would evaluate it once "
                                    "before the call",
                                    route_.via));
      }
    }
  }

  const Move& move_;
  const Route& route_;
  const FunctionFacts& body_;
  const Evidence& evidence_;
  MoveVerdict& verdict_;
  const SourceText& text_;
  std::vector<ReceiverUse> uses_;  ///< Those in the definition that remain.
};

}  // namespace

void checkReceiver(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  if (move.decided.route.hasReceiver()) ReceiverCheck(move, evidence, verdict).run();
}

}  // namespace rehome
