#include <fmt/core.h>

#include "static_checks/move/checks.h"
#include "static_checks/move/move_group.h"
#include "static_checks/move/null_tests.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// Whether a call could change an object, or tell it from its copy.
bool mayTellCopy(const Symbol& callee, const Move& move, const FactBase& facts) {
  if (!callee.isFunction() && callee.kind != SymbolKind::Constructor) return false;
  if (callee.traits.isSystem &&
      isOneOf(callee.name, {"printf", "fprintf", "puts", "fputs", "putchar", "operator<<", "endl"}))
    return false;
  const FunctionFacts* body = facts.isSameOrDerived(move.target->id, callee.parent)
                                  ? facts.definitionOf(callee.id)
                                  : nullptr;
  return (callee.effect == Effect::Writes && callee.id != move.method->id) ||
         (body != nullptr && anyOf(body->uses, [](const Use& use) {
            return use.subject == Subject::This && use.role == Role::Other;
          }));
}

class ReceiverCheck {
 public:
  ReceiverCheck(Move& move, const MoveOptions& options, const Evidence& evidence)
      : move_(move),
        route_(move.route),
        body_(*move.definition),
        options_(options),
        evidence_(evidence),
        text_(evidence.text(body_.file)) {}

  void run() {
    if (route_.type.isPointerLike()) dropNullTests(move_, options_.assumeNonNull, evidence_);
    for (const ReceiverUse& one : receiverUsesIn(body_, route_, evidence_)) {
      if (one.use->role != Role::Capture && !isTestedAway(one)) uses_.push_back(one);
    }
    for (const ReceiverUse& one : uses_) {
      const bool inDecltype =
          text_[text_.indexAt(one.span.begin) - 2] == "decltype" && one.use->role == Role::Other;
      if (inDecltype || (!body_.body.contains(one.span) && one.use->role != Role::MemberAccess))
        refuse(RefusalCode::UsedWhole, one.span.begin);
    }
    if (route_.kind == RouteKind::Parameter) checkParameter();
    if (route_.type.isPointerLike()) checkPointerUses();
    const auto pointers = pointerFields();
    if (route_.type.isPointerLike() || !pointers.empty() || startsAtPointer()) checkNotNull();
    for (const Symbol* field : pointers) checkStays(*field);
    if (route_.isOpaque()) checkGiven();
  }

 private:
  void refuse(RefusalCode code, Offset offset, const std::optional<FlagOffer>& offer = {}) {
    move_.refuse(code, body_.file, text_.lineOf(offset), route_.via, offer);
  }

  FlagOffer nonNullOffer() const {
    return {"--assume-nonnull", "", fmt::format("if `{}` is never null", route_.via)};
  }

  bool isTestedAway(const ReceiverUse& one) const {
    return move_.isDropped(one.span.begin) || anyOf(move_.knownTests, [&](const KnownTest& test) {
             return test.span.contains(one.span);
           });
  }

  bool startsAtPointer() const {
    return route_.kind == RouteKind::Parameter &&
           body_.parameters[route_.parameter].type.isPointerLike();
  }

  /// A use of the receiver that has no text here: an accessor of the host, or a moved method.
  bool isRelay(const Use& use) const {
    const Equivalent* equivalent = move_.equivalentOf(use);
    if (equivalent != nullptr) return equivalent->ground != Equivalent::Ground::Asserted;
    const Move* callee = move_.fellow(use.symbol);
    return callee != nullptr && callee != &move_ && use.isOnThis() &&
           callee->route.kind == RouteKind::Field && move_.sharesThisWith(*callee);
  }

  void checkParameter() {
    const bool isChain = !route_.tail.empty();
    move_.dropsParameter = true;
    for (const FunctionFacts* part : move_.parts()) {
      for (const Use& use : part->uses) {
        if (!isChain || !route_.isReceiver(use, evidence_.facts)) continue;
        move_.dropsParameter &= move_.isSpent(use, evidence_.facts);
        if ((startsAtPointer() && use.traits.mutates) || isInLambda(*part, use.name.begin))
          refuse(RefusalCode::Reassigned, body_.nameOffset);
      }
    }
    const Holding holding = body_.parameters[route_.parameter].type.holding;
    if (holding == Holding::SmartPointer) refuse(RefusalCode::UsedWhole, body_.nameOffset);
    if (holding == Holding::Value && (isChain || !isHarmlessCopy()))
      refuse(RefusalCode::ByValue, body_.nameOffset);
  }

  /// A copy and its original cannot be told apart if copying does nothing else and nothing is
  /// written.
  bool isHarmlessCopy() const {
    const TypeFacts& result = move_.method->type;
    return move_.target->traits.isPlainData && !body_.traits.writesMemory &&
           !body_.traits.hasIndirectCall && !result.isReference() && !result.isPointerLike() &&
           !anyOf(body_.uses,
                  [&](const Use& use) {
                    return mayTellCopy(evidence_.symbol(use.symbol), move_, evidence_.facts);
                  }) &&
           allOf(uses_, [&](const ReceiverUse& one) {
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
                      options_.assumeNonNull ? std::nullopt : std::optional(nonNullOffer()));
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

  /// Whether the caller's own checks have already shown that it passes an object.
  bool passesObject(const Reference& reference) const {
    if (reference.call == nullptr) return false;
    const Move* caller = move_.fellow(reference.from->symbol);
    if (route_.kind != RouteKind::Parameter) {
      return caller != nullptr && reference.use->isOnThis() &&
             (!caller->isSettled || caller->sharesThisWith(move_));
    }
    if (!route_.tail.empty() || route_.parameter >= reference.call->arguments.size()) return false;
    const Operand& argument = reference.call->arguments[route_.parameter];
    return argument.isNonNull ||
           (caller != nullptr && caller != &move_ &&
            anyOf(caller->receivers, [&](const auto& one) { return one.span == argument.span; }));
  }

  void checkNotNull() {
    move_.alwaysFollows = anyOf(uses_,
                                [&](const ReceiverUse& one) {
                                  const bool follows = !one.isPointer ||
                                                       one.use->role == Role::MemberAccess ||
                                                       one.use->role == Role::Dereference;
                                  return follows && !one.use->traits.isConditional;
                                }) ||
                          anyOf(body_.uses, [&](const Use& use) {
                            const Move* callee = move_.fellow(use.symbol);
                            return isRelay(use) && !use.traits.isConditional &&
                                   (callee == nullptr || callee->alwaysFollows);
                          });
    const bool isTested = anyOf(move_.receivers, [&](const ReceiverUse& one) {
      return isTestedAway(one) && macrosAround(body_.file, one.span.begin, evidence_.facts).empty();
    });
    const bool isAsserted = !move_.droppedStatements.empty() && !isTested;
    auto references = evidence_.facts.referencesTo(move_.method->id);
    if (route_.kind != RouteKind::Parameter) {
      std::erase_if(references, [&](const Reference& one) {
        return one.from->symbol == move_.method->id && one.use->isOnThis();
      });
    }
    const bool callersKnow = !references.empty() && !move_.keepsForwarder() &&
                             allOf(references, [&](const auto& one) { return passesObject(one); });
    // checkOwnership has shown that every host makes its own target.
    const bool isOwned = !move_.group->fields.empty() && route_.kind == RouteKind::Field;
    if (callersKnow || isOwned || (!isTested && (move_.alwaysFollows || isAsserted))) return;
    if (options_.assumeNonNull || route_.isGiven)
      return move_.assume(
          fmt::format("`{}` is never null when {} is called", route_.via, move_.method->name));
    const auto isAboutNull = [](const Refusal& one) { return one.code == RefusalCode::MayBeNull; };
    if (!anyOf(move_.refusals, isAboutNull))
      refuse(RefusalCode::MayBeNull, body_.nameOffset, nonNullOffer());
  }

  /// The fields on the way that could be made to point elsewhere.
  std::vector<const Symbol*> pointerFields() const {
    std::vector<SymbolId> members = move_.links();
    members.push_back(route_.field);
    std::vector<const Symbol*> fields;
    for (const SymbolId member : members) {
      const Symbol& field =
          evidence_.symbol(fieldBehind(evidence_.symbol(member), evidence_.facts));
      if (field.type.isPointerLike() && !contains(fields, &field)) fields.push_back(&field);
    }
    return fields;
  }

  void checkStays(const Symbol& field) {
    if (field.traits.isConst) return;
    // A lambda may run after the call, when the field points elsewhere.
    for (const Use& use : body_.uses) {
      if ((move_.receiverAt(use) != nullptr || isRelay(use)) && isInLambda(body_, use.name.begin))
        refuse(RefusalCode::Reassigned, use.name.begin);
    }
    if (mayChangeDuring(field, body_, evidence_)) refuse(RefusalCode::Reassigned, body_.nameOffset);
  }

  /// The user vouches for what cannot be seen, but not against what can.
  void checkGiven() {
    move_.assume(
        fmt::format("`{}` is the {} that {} is to work on, stays so during a call, and "
                    "has no side effects",
                    route_.via, move_.target->name, move_.method->name));
    for (const ReceiverUse& one : uses_) {
      for (const Use* step : one.steps) {
        const bool isRoot = step->begin == one.span.begin || step->subject == Subject::This;
        if (step->isOnThis() && !isRoot) refuse(RefusalCode::UsedWhole, step->name.begin);
      }
      std::vector<const Use*> names = one.steps;
      names.push_back(one.use);
      for (const Use* name : names) {
        const FunctionFacts* called = evidence_.facts.definitionOf(name->symbol);
        if (called == nullptr || !called->traits.writesMemory || called->traits.hasLocalStatic)
          continue;
        move_.refuse(RefusalCode::EvaluationOrder, body_.file, text_.lineOf(name->name.begin),
                     fmt::format("`{}` has side effects, and the callers would evaluate it once "
                                 "before the call",
                                 route_.via));
      }
    }
  }

  Move& move_;
  const Route& route_;
  const FunctionFacts& body_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::vector<ReceiverUse> uses_;  ///< Those in the definition that remain.
};

bool changesTarget(const Use& use, const Move& move, const Evidence& evidence) {
  const auto changesOwn = [&](const Use& one, const Symbol& member) {
    return member.isFunction()
               ? member.isInstanceMember() && !member.traits.isConst
               : one.traits.mutates && member.isInstanceMember() && !member.type.isReference();
  };
  const bool changesWhole =
      use.traits.mutatesPointee || (use.role == Role::Address && use.traits.mutates);
  if (const ReceiverUse* receiver = move.receiverAt(use)) {
    const SourceText& text = evidence.text(move.definition->file);
    // No facts tell what is done with the result of a call that has arguments.
    const Use* next = memberAfter(receiver->span, *move.definition, text);
    const bool isUnread = move.route.isOpaque() && use.role == Role::Other && next != nullptr;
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
  const Move* callee = move.fellow(use.symbol);
  return callee != nullptr && callee != &move && callee->isSettled && !callee->isConst &&
         move.sharesThisWith(*callee) &&
         (use.isOnThis() || callee->route.kind == RouteKind::Caller);
}

}  // namespace

void checkReceiver(Move& move, const MoveOptions& options, const Evidence& evidence) {
  ReceiverCheck(move, options, evidence).run();
}

void settleConstness(Move& move, const Evidence& evidence) {
  const Route& route = move.route;
  if (route.kind == RouteKind::Parameter && route.tail.empty()) {
    move.isConst = route.type.holding == Holding::Value || route.type.isConst;
    return;
  }
  const Symbol& holder = evidence.symbol(move.holder);
  const bool changesHolder =
      holder.isFunction()
          ? !holder.traits.isConst
          : holder.id != 0 && holder.type.holding == Holding::Value && !move.hostIsConst;
  // Overloads that differ only in const still have to.
  const bool hasConstTwin =
      !move.method->traits.isConst && anyOf(move.group->moves, [&](const Move& other) {
        return other.method->traits.isConst && other.name == move.name &&
               other.method->parameterTypes == move.method->parameterTypes;
      });
  move.isConst = !move.isStatic && !changesHolder && !hasConstTwin &&
                 !anyOf(move.bodyUses(), [&](const Use* use) {
                   return use->role != Role::Capture && changesTarget(*use, move, evidence);
                 });
}

}  // namespace rehome
