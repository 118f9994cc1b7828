#include <utility>
#include "index/syntax/expressions.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/move/member_names.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Uses = std::vector<const Use*>;

/// Up to this many values are passed in preference to the host itself.
constexpr std::size_t kMostPreferredValues = 2;
/// Up to this many are passed where the target has no access to them.
constexpr std::size_t kMostPassedValues = 3;

class HostAccess {
 public:
  HostAccess(Move& move, const MoveOptions& options, const Evidence& evidence)
      : move_(move),
        widening_(options.widening),
        evidence_(evidence),
        facts_(evidence.facts),
        mayPass_(options.mayPassValues && move.decided.backReference == 0 &&
                 !move.staysInHierarchy()) {}

  void decide() {
    const auto hidden = usesByMember([&](const Use& use) { return isHiddenFromTarget(use); });
    const auto before = move_.decided.hiddenMembers;
    for (const auto& [member, uses] : hidden) decideReach(facts_.symbol(member), uses);
    // With too many values, try again and pass the host instead.
    if (move_.passedValues().size() > kMostPassedValues) {
      mayPass_ = false;
      move_.decided.hiddenMembers = before;
      for (const auto& [member, uses] : hidden) decideReach(facts_.symbol(member), uses);
    }
    decideHostParameter();
  }

  bool passAll() {
    const auto needed = usesByMember([&](const Use& use) { return move_.usesHost(use, facts_); });
    if (needed.size() > kMostPreferredValues) return false;
    for (const auto& [id, uses] : needed) {
      const Symbol& member = facts_.symbol(id);
      const bool isOnOthers = anyOf(move_.found.definition->uses, [&](const Use& use) {
        return use.symbol == member.id && !use.isOnThis();
      });
      if (isOnOthers || move_.moveOf(id) != nullptr || !canPass(member, uses)) return false;
      move_.decided.hiddenMembers.push_back(
          {id, HiddenMember::Way::Passed, valueName(member, move_, evidence_)});
    }
    return true;
  }

 private:
  /// The wanted uses, grouped by the member that they name, in the order of the text.
  template <class Predicate>
  std::vector<std::pair<SymbolId, Uses>> usesByMember(Predicate isWanted) const {
    Uses all;
    for (const Use& use : move_.found.declaration->uses) {
      if (move_.found.declaration != move_.found.definition) all.push_back(&use);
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
    if (use.symbol == 0 || move_.isReplaced(use, facts_) || move_.hidden(use.symbol) != nullptr)
      return false;
    const SymbolId target = move_.asked.target->id;
    return !canAccess(facts_.symbol(use.symbol), target,
                      move_.staysInHierarchy() && use.isOnThis() ? target : use.objectClass,
                      facts_);
  }

  /// True if each use has text of its own, which an edit can replace.
  bool areSpelledOut(const Uses& uses) const {
    return allOf(uses, [&](const Use* use) {
      return !use->traits.inMacroBody && !use->traits.isImplicit && !asksForDeclaredType(*use);
    });
  }

  void decideReach(const Symbol& member, const Uses& uses) {
    const bool mutated = isMutatedBy(uses);
    const bool ownMember = member.parent == move_.asked.host->id;
    const bool inherited = facts_.isSameOrDerived(move_.asked.host->id, member.parent) &&
                           member.access == Access::Protected && allOf(uses, [&](const Use* use) {
                             return use->objectClass == 0 ||
                                    facts_.isSameOrDerived(use->objectClass, move_.asked.host->id);
                           });
    const bool mayBeConst = !mutated || anyOf(uses, [&](const Use* use) {
      return !use->traits.mutates && (!use->isOnThis() || move_.asked.method->traits.isConst);
    });
    const auto add = [&](HiddenMember::Way way, std::string name = "") {
      move_.decided.hiddenMembers.push_back({member.id, way, std::move(name), mutated, mayBeConst});
    };
    const bool inText = areSpelledOut(uses);
    // The new accessor of such a bit-field returns the `int` that it is promoted to.
    const bool keepsType = !member.traits.promotesDifferently ||
                           allOf(uses, [](const Use* use) { return use->traits.becomesInt; });
    if (const Symbol* getter = inText ? getterOf(member, uses) : nullptr)
      return add(HiddenMember::Way::Getter, getter->name);
    // Only in its own namespace can a class befriend a function that is declared later.
    const bool mayBefriend = !move_.isToNamespace() ||
                             (move_.asked.target->scope == namespaceOf(*move_.asked.host, facts_) &&
                              !move_.asked.target->traits.isInternal);
    if (widening_ == Widening::Friend && mayBefriend && (ownMember || inherited))
      return add(HiddenMember::Way::Friendship);
    if (widening_ == Widening::Friend && !move_.isToNamespace() && befriendsHost(member.parent))
      return add(HiddenMember::Way::FriendOfOwner);
    if (widening_ == Widening::Public && ownMember) return add(HiddenMember::Way::MadePublic);
    if (widening_ == Widening::Accessor && ownMember && member.kind == SymbolKind::Field &&
        inText && keepsType)
      return add(HiddenMember::Way::NewAccessor, accessorName(member, facts_));
    const bool isPassable = canPass(member, uses);
    if (isPassable && callersCanSupply(member))
      return add(HiddenMember::Way::Passed, valueName(member, move_, evidence_));

    const bool inDeclaration =
        anyOf(move_.found.declaration->uses, [&](const Use& use) { return &use == uses[0]; });
    const std::string& file =
        (inDeclaration ? move_.found.declaration : move_.found.definition)->file;
    move_.decided.inaccessibleMembers.push_back(
        {.member = member.id,
         .firstUse = {file, uses[0]->name.begin},
         .isHostState = ownMember || inherited,
         .isOnThis = allOf(uses, [](const Use* use) { return use->isOnThis(); }),
         .isPassable = isPassable});
  }

  /// True for one of the project's own classes that names the host as its friend.
  bool befriendsHost(SymbolId owner) const {
    const ClassFacts* known = facts_.classFacts(owner);
    const CatalogueClass* written = evidence_.catalogued(facts_.symbol(owner));
    return known != nullptr && contains(known->friends, move_.asked.host->id) &&
           written != nullptr && isEditable(written->file->role);
  }

  /// `decltype(rate_)` would change if a getter or a parameter stood in for the field.
  bool asksForDeclaredType(const Use& use) const {
    const SourceText& text = evidence_.text(move_.found.definition->file);
    return isOperandOfDecltype(text, text.indexAt(use.begin)) ||
           mentionsDecltypeAuto(text.tokensIn(move_.found.definition->extent));
  }

  /// A public method that can stand in for the field at each of these uses.
  const Symbol* getterOf(const Symbol& field, const Uses& uses) const {
    const ClassFacts* owner = facts_.classFacts(field.parent);
    if (field.kind != SymbolKind::Field || field.traits.promotesDifferently || owner == nullptr)
      return nullptr;
    for (const SymbolId id : owner->members) {
      const Symbol& getter = facts_.symbol(id);
      if (getter.access != Access::Public || getter.isOperator() || id == move_.asked.method->id ||
          move_.carries(getter) || fieldBehind(getter, facts_) != field.id)
        continue;
      const std::string_view result = getter.type.spelling;
      const bool sameType = hasSubstring(result, field.type.spelling) ||
                            field.type.spelling == "const " + getter.type.spelling;
      const bool usable = getter.traits.isConst || !move_.asked.method->traits.isConst;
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

  /// Whether the caller can read the member for the body. It does so once, before the call, and
  /// even if the body would not have, so that must be known to make no difference.
  bool canPass(const Symbol& member, const Uses& uses) const {
    const auto isOwnUse = [&](const Use* use) {
      return use->isOnThis() && !isInLambda(*move_.found.definition, use->name.begin) &&
             use->traits.isCalled == member.isFunction();
    };
    if (!mayPass_ || !member.isInstanceMember() || !areSpelledOut(uses) || !allOf(uses, isOwnUse) ||
        member.type.spelling.find_first_of("[(") != std::string::npos || hasHiddenType(member))
      return false;
    return member.isFunction() ? canPassResult(member, uses) : canPassField(member, uses);
  }

  /// True if the target could not write the type of a parameter for it.
  bool hasHiddenType(const Symbol& member) const {
    return anyOf(namesInTypeOf(member, facts_), [&](SymbolId id) {
      const Symbol& type = facts_.symbol(id);
      return id != 0 && !move_.carries(type) && !canAccess(type, move_.asked.target->id, 0, facts_);
    });
  }

  /// A scalar is copied. An object is passed by reference, so the body sees its changes.
  bool canPassField(const Symbol& field, const Uses& uses) const {
    if (field.traits.isVolatile || field.traits.promotesDifferently || isMutatedBy(uses))
      return false;
    if (!field.type.isScalar) return true;
    return allOf(uses, [](const Use* use) { return use->traits.isValueRead; }) &&
           canCopyEarly(field, uses);
  }

  bool canPassResult(const Symbol& getter, const Uses& uses) const {
    if (getter.traits.isVirtual || getter.traits.isTemplate || getter.isOperator() ||
        !getter.parameterTypes.empty())
      return false;
    const Symbol& field = facts_.symbol(getter.returnsField);
    if (getter.type.isReference())
      return field.id != 0 && !field.traits.isVolatile && !isMutatedBy(uses);
    const SourceText& text = evidence_.text(move_.found.definition->file);
    const auto isBound = [&](const Use* use) {
      return referenceBindingOf(text, rangeOf(spanOfUse(*use, text), text)) ==
             ReferenceBinding::Yes;
    };
    if (!getter.type.isScalar || getter.type.spelling == "void" || anyOf(uses, isBound))
      return false;
    if (field.id != 0) return canCopyEarly(field, uses);
    return getter.traits.alwaysReturns && isAlwaysReached(uses) &&
           !mayWriteMemory(*move_.found.definition, evidence_);
  }

  /// In `known_ ? value_ : 0`, the body may be avoiding a field that has no value yet.
  bool canCopyEarly(const Symbol& field, const Uses& uses) const {
    const bool hasValue =
        isAlwaysReached(uses) || (!field.traits.isInUnion && isAlwaysInitialised(field, evidence_));
    return hasValue && !mayChangeDuring(field, *move_.found.definition, evidence_);
  }

  static bool isMutatedBy(const Uses& uses) {
    return anyOf(uses, [](const Use* use) { return use->traits.mutates; });
  }

  static bool isAlwaysReached(const Uses& uses) {
    return anyOf(uses, [](const Use* use) { return !use->traits.isConditional; });
  }

  bool callersCanSupply(const Symbol& member) const {
    const bool outsidersForward =
        move_.keepsForwarder() ||
        (move_.decided.route.kind == RouteKind::Field &&
         facts_.symbol(move_.decided.route.field).access != Access::Public);
    return outsidersForward ||
           allOf(facts_.referencesTo(move_.asked.method->id), [&](const Reference& reference) {
             if (move_.moveOf(reference.from->symbol) != nullptr) return reference.use->isOnThis();
             return canAccess(member, reference.from->owner, reference.use->objectClass, facts_);
           });
  }

  void decideHostParameter() {
    const Uses uses = move_.usesOfHostObject(facts_);
    const bool needed = !uses.empty();
    for (const Use* use : uses)
      move_.decided.hostIsConst &= !mutatesHost(*use, move_.hidden(use->symbol));
    move_.decided.hostIsConst |= move_.asked.method->traits.isConst;
    if (!needed) move_.decided.backReference = 0;
    if (needed && move_.decided.backReference == 0) decideHostName(move_, evidence_);
  }

  bool mutatesHost(const Use& use, const HiddenMember* hidden) const {
    if (use.subject == Subject::This) return use.traits.mutatesPointee;
    if (const Move* callee = move_.moveOf(use.symbol)) return !callee->decided.hostIsConst;
    const Symbol& member = facts_.symbol(use.symbol);
    if (member.kind == SymbolKind::Method) return !member.traits.isConst;
    if (hidden != nullptr && hidden->way == HiddenMember::Way::Getter) {
      const auto isConstGetter = [&](SymbolId id) {
        return facts_.symbol(id).name == hidden->name && facts_.symbol(id).traits.isConst;
      };
      if (!anyOf(facts_.classFacts(member.parent)->members, isConstGetter)) return true;
    }
    const bool needsMutableAccessor =
        hidden != nullptr && hidden->way == HiddenMember::Way::NewAccessor && hidden->isMutated;
    return (use.traits.mutates || needsMutableAccessor) && !member.type.isReference();
  }

  Move& move_;
  Widening widening_;
  const Evidence& evidence_;
  const FactBase& facts_;
  bool mayPass_;
};

}  // namespace

void decideHostAccess(Move& move, const MoveOptions& options, const Evidence& evidence) {
  HostAccess(move, options, evidence).decide();
}

bool decideToPassValues(Move& move, const Evidence& evidence) {
  return HostAccess(move, MoveOptions(), evidence).passAll();
}

}  // namespace rehome
