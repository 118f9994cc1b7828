#include "static_checks/move/checks.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/member_names.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Reach = HiddenMember::Reach;
using Uses = std::vector<const Use*>;

/// So many values are better than the host itself.
constexpr std::size_t kMostPreferredValues = 2;
/// And so many are better than wider access.
constexpr std::size_t kMostPassedValues = 3;

class HostState {
 public:
  HostState(Move& move, Widening widening, const Evidence& evidence)
      : move_(move),
        widening_(widening),
        evidence_(evidence),
        facts_(evidence.facts),
        mayPass_(!move.disguise && move.holder == 0) {}

  void settle() {
    const auto hidden = usesByMember([&](const Use& use) { return isHiddenFromTarget(use); });
    const auto before = move_.hiddenMembers;
    for (const auto& [member, uses] : hidden) reach(facts_.symbol(member), uses);
    // One parameter is better than many, if the body can then reach the rest as well.
    if (move_.passedValues().size() > kMostPassedValues) {
      mayPass_ = false;
      move_.hiddenMembers = before;
      for (const auto& [member, uses] : hidden) reach(facts_.symbol(member), uses);
    }
    settleHostParameter();
  }

  bool passAll() {
    const auto needed = usesByMember([&](const Use& use) { return move_.usesHost(use, facts_); });
    if (needed.size() > kMostPreferredValues) return false;
    for (const auto& [id, uses] : needed) {
      const Symbol& member = facts_.symbol(id);
      const bool isOnOthers = anyOf(move_.definition->uses, [&](const Use& use) {
        return use.symbol == member.id && !use.isOnThis();
      });
      if (isOnOthers || move_.fellow(id) != nullptr || !canPass(member, uses)) return false;
      move_.hiddenMembers.push_back({id, Reach::Passed, valueName(member, move_, evidence_)});
    }
    return true;
  }

 private:
  /// In the order of the text.
  template <class Predicate>
  std::vector<std::pair<SymbolId, Uses>> usesByMember(Predicate isWanted) const {
    Uses all;
    for (const Use& use : move_.declaration->uses) {
      if (move_.declaration != move_.definition) all.push_back(&use);
    }
    append(all, move_.bodyUses());
    std::vector<std::pair<SymbolId, Uses>> members;
    for (const Use* use : all) {
      if (!isWanted(*use)) continue;
      auto* known = findIf(members, [&](const auto& one) { return one.first == use->symbol; });
      (known != nullptr ? *known : members.emplace_back(use->symbol, Uses())).second.push_back(use);
    }
    return members;
  }

  bool isHiddenFromTarget(const Use& use) const {
    if (use.symbol == 0 || move_.isSpent(use, facts_) || move_.hidden(use.symbol) != nullptr)
      return false;
    return !canAccess(facts_.symbol(use.symbol), move_.target->id, use.objectClass, facts_);
  }

  bool standsInText(const Uses& uses) const {
    return allOf(uses, [&](const Use* use) {
      return !use->traits.inMacroBody && !use->traits.isImplicit && !asksForDeclaredType(*use);
    });
  }

  void reach(const Symbol& member, const Uses& uses) {
    const bool mutated = anyOf(uses, [](const Use* use) { return use->traits.mutates; });
    const bool ownMember = member.parent == move_.host->id;
    const bool inherited =
        facts_.isSameOrDerived(move_.host->id, member.parent) &&
        member.access == Access::Protected && allOf(uses, [&](const Use* use) {
          return use->objectClass == 0 || facts_.isSameOrDerived(use->objectClass, move_.host->id);
        });
    const auto add = [&](Reach how, std::string name = "") {
      move_.hiddenMembers.push_back({member.id, how, std::move(name), mutated});
    };
    const bool inText = standsInText(uses);
    if (const Symbol* getter = inText ? getterOf(member, uses) : nullptr)
      return add(Reach::Getter, getter->name);
    if (widening_ == Widening::Friend && (ownMember || inherited)) return add(Reach::Friendship);
    if (widening_ == Widening::Public && ownMember) return add(Reach::MadePublic);
    if (widening_ == Widening::Accessor && ownMember && member.kind == SymbolKind::Field && inText)
      return add(Reach::NewAccessor, accessorName(member, facts_));
    const bool isPassable = canPass(member, uses);
    if (isPassable && callersCanSupply(member))
      return add(Reach::Passed, valueName(member, move_, evidence_));

    const bool isOnThis = allOf(uses, [](const Use* use) { return use->isOnThis(); });
    auto offer = isOnThis ? mappingOffer(member, move_, evidence_) : std::nullopt;
    if (!offer && isOnThis) offer = fieldOffer(member, move_, evidence_);
    if (!offer && isPassable && !move_.isHelper)
      offer = FlagOffer{"--keep-forwarder", "", "to have the host pass it in"};
    const bool inDeclaration =
        anyOf(move_.declaration->uses, [&](const Use& use) { return &use == uses[0]; });
    const std::string& file = (inDeclaration ? move_.declaration : move_.definition)->file;
    move_.refuse(ownMember || inherited ? RefusalCode::PrivateState : RefusalCode::PrivateElsewhere,
                 file, evidence_.text(file).lineOf(uses[0]->name.begin),
                 (member.access == Access::Private ? "the private " : "the protected ") +
                     member.qualifiedName(),
                 offer);
  }

  /// decltype tells a field from the getter or the parameter that would stand in for it.
  bool asksForDeclaredType(const Use& use) const {
    const SourceText& text = evidence_.text(move_.definition->file);
    const auto tokens = text.tokensIn(move_.definition->extent);
    return text[text.indexAt(use.begin) - 2] == "decltype" || anyOf(tokens, [](const Token& token) {
             return token == "decltype" && (&token)[2] == "auto";
           });
  }

  /// A public method that can stand in for the field at each of these uses.
  const Symbol* getterOf(const Symbol& field, const Uses& uses) const {
    const ClassFacts* owner = facts_.classFacts(field.parent);
    if (field.kind != SymbolKind::Field || owner == nullptr) return nullptr;
    for (const SymbolId id : owner->members) {
      const Symbol& getter = facts_.symbol(id);
      if (getter.access != Access::Public || getter.isOperator() ||
          fieldBehind(getter, facts_) != field.id)
        continue;
      const std::string_view result = getter.type.spelling;
      const bool sameType = hasSubstring(result, field.type.spelling) ||
                            field.type.spelling == "const " + getter.type.spelling;
      const bool usable = getter.traits.isConst || !move_.method->traits.isConst;
      const bool fits = allOf(uses, [&](const Use* use) {
        const bool changes =
            use->traits.mutates || (field.type.isPointerLike() && use->traits.mutatesPointee);
        if (!getter.type.isReference())
          return use->traits.isValueRead && result.size() <= field.type.spelling.size();
        return !changes || !getter.type.isConst ||
               (field.type.isPointerLike() && !use->traits.mutates);
      });
      if (sameType && usable && fits) return &getter;
    }
    return nullptr;
  }

  /// Whether the caller can read the member for the body, with the same result.
  bool canPass(const Symbol& member, const Uses& uses) const {
    const FunctionFacts& body = *move_.definition;
    const bool isGetter = member.isFunction();
    const bool isCopied = isGetter ? !member.type.isReference() : member.type.isScalar;
    const auto isPlainRead = [&](const Use* use) {
      return use->isOnThis() && !isInLambda(body, use->name.begin) &&
             use->traits.isCalled == isGetter && ((isGetter && isCopied) || !use->traits.mutates) &&
             (isGetter || !isCopied || use->traits.isValueRead);
    };
    if (!mayPass_ || !member.isInstanceMember() || !standsInText(uses) ||
        !allOf(uses, isPlainRead) ||
        member.type.spelling.find_first_of("[(") != std::string::npos ||
        hasSubstring(member.type.spelling, "volatile"))
      return false;
    // An object goes by reference, so only a scalar can be stale.
    if (!isGetter) return !isCopied || !mayChangeDuring(member, body, evidence_);
    if (member.traits.isVirtual || member.traits.isTemplate || member.isOperator() ||
        !member.parameterTypes.empty() || (isCopied && !member.type.isScalar) ||
        member.type.spelling == "void")
      return false;
    const SourceText& text = evidence_.text(body.file);
    if (isCopied && anyOf(uses, [&](const Use* use) {
          return takingOf(spanOfUse(*use, text), text) == Taking::ByReference;
        }))
      return false;
    if (member.returnsField != 0)
      return !isCopied || !mayChangeDuring(facts_.symbol(member.returnsField), body, evidence_);
    // Any other runs earlier and only once, so it must be pure, and bound to run in any case.
    return isCopied && member.effect != Effect::Writes && move_.method->effect != Effect::Writes &&
           anyOf(uses, [](const Use* use) { return !use->traits.isConditional; });
  }

  bool callersCanSupply(const Symbol& member) const {
    const bool outsidersForward =
        move_.keepsForwarder() || (move_.route.kind == RouteKind::Field &&
                                   facts_.symbol(move_.route.field).access != Access::Public);
    return outsidersForward ||
           allOf(facts_.referencesTo(move_.method->id), [&](const Reference& reference) {
             if (move_.fellow(reference.from->symbol) != nullptr) return reference.use->isOnThis();
             return canAccess(member, reference.from->owner, reference.use->objectClass, facts_);
           });
  }

  void settleHostParameter() {
    bool needed = false;
    for (const Use* use : move_.bodyUses()) {
      const HiddenMember* hidden = move_.hidden(use->symbol);
      if (!move_.usesHost(*use, facts_) || (hidden != nullptr && hidden->reach == Reach::Passed))
        continue;
      needed = true;
      move_.hostIsConst &= !mutatesHost(*use, hidden);
      if (move_.route.kind == RouteKind::Holder) checkHolder(*use);
    }
    move_.hostIsConst |= move_.method->traits.isConst;
    if (!needed) move_.holder = 0;
    if (needed && move_.holder == 0) nameHostParameter(move_, evidence_);
  }

  /// The host was fixed when the call began, but the body now reads the field at each use.
  void checkHolder(const Use& use) {
    const Symbol& field = facts_.symbol(move_.route.field);
    const FunctionFacts& body = *move_.definition;
    const bool mayDiffer = isInLambda(body, use.name.begin) ||
                           (field.type.isPointerLike() && mayChangeDuring(field, body, evidence_));
    if (mayDiffer) move_.refuse(RefusalCode::Reassigned, body.file, body.line, field.name);
  }

  bool mutatesHost(const Use& use, const HiddenMember* hidden) const {
    if (use.subject == Subject::This) return use.traits.mutatesPointee;
    if (const Move* callee = move_.fellow(use.symbol)) return !callee->hostIsConst;
    const Symbol& member = facts_.symbol(use.symbol);
    if (member.kind == SymbolKind::Method) return !member.traits.isConst;
    if (hidden != nullptr && hidden->reach == Reach::Getter) {
      const auto isConstGetter = [&](SymbolId id) {
        return facts_.symbol(id).name == hidden->name && facts_.symbol(id).traits.isConst;
      };
      if (!anyOf(facts_.classFacts(member.parent)->members, isConstGetter)) return true;
    }
    const bool needsMutableAccessor =
        hidden != nullptr && hidden->reach == Reach::NewAccessor && hidden->isMutated;
    return (use.traits.mutates || needsMutableAccessor) && !member.type.isReference();
  }

  Move& move_;
  Widening widening_;
  const Evidence& evidence_;
  const FactBase& facts_;
  bool mayPass_;
};

}  // namespace

void checkHostState(Move& move, const MoveOptions& options, const Evidence& evidence) {
  HostState(move, options.widening, evidence).settle();
}

bool passValuesOnly(Move& move, const Evidence& evidence) {
  return HostState(move, Widening::None, evidence).passAll();
}

}  // namespace rehome
