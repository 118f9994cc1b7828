#include <fmt/core.h>

#include "static_checks/move/checks/checks.h"
#include "static_checks/move/dependencies.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A method that is called during the host's construction or destruction may use a moved field
/// while the target does not exist.
void checkTargetLifetime(const MoveGroup& group, const Evidence& evidence, MoveVerdict& verdict) {
  const Move& first = group.moves.front();
  const Symbol& targetField = *group.fields.front().targetField;
  for (const FunctionFacts* code : evidence.facts.functions()) {
    if (code->owner != first.asked.host->id) continue;
    const Symbol& user = evidence.symbol(code->symbol);
    for (const Use& use : code->uses) {
      const bool isEarly = !user.isFunction() && !code->body.contains(use.name);
      const bool isLate =
          user.kind == SymbolKind::Destructor && targetField.type.holding == Holding::Pointer;
      if (!use.isOnThis() || !evidence.symbol(use.symbol).isFunction() || (!isEarly && !isLate))
        continue;
      verdict.refuse(
          RefusalCode::FieldStays, code->file, evidence.text(code->file).lineOf(use.name.begin),
          fmt::format(
              "no field can move into {}, because this call may run while that does not exist",
              targetField.qualifiedName()));
    }
  }
}

class FieldCheck {
 public:
  FieldCheck(const MovedField& field, const MoveGroup& group, const Evidence& evidence,
             MoveVerdict& verdict)
      : field_(field),
        symbol_(*field.symbol),
        group_(group),
        move_(group.moves.front()),
        evidence_(evidence),
        facts_(evidence.facts),
        verdict_(verdict) {}

  void run() {
    checkDeclaration();
    for (const Reference& reference : field_.movedUses) {
      if (!reference.use->isOnThis())
        refuse(reference, "the moved code uses it on another " + move_.asked.host->name);
    }
    std::vector<Region> moved;
    moved.reserve(group_.moves.size());
    for (const Move& one : group_.moves)
      moved.push_back({one.found.definition->file, one.found.definition->extent});
    if (const auto unseen = unseenUseOf(symbol_, symbol_.name, moved, evidence_))
      refuse(unseen->file, unseen->span.begin, "this may be a use that no parse resolves");
    checkOtherUses();
    checkInitialisers();
    checkNeighbours();
    checkGlobalTargets();
  }

 private:
  void refuse(const std::string& file, Offset offset, const std::string& cause,
              const std::optional<FlagOffer>& offer = {}) {
    verdict_.refuse(RefusalCode::FieldStays, file, evidence_.text(file).lineOf(offset),
                    fmt::format("{} cannot move, because {}", symbol_.qualifiedName(), cause),
                    offer);
  }

  void refuse(const Reference& reference, const std::string& cause,
              const std::optional<FlagOffer>& offer = {}) {
    refuse(reference.from->file, reference.use->name.begin, cause, offer);
  }

  /// Every object of the target gains the field, so constructing and destroying it must have no
  /// visible effect.
  void checkDeclaration() {
    const SourceText& text = evidence_.text(symbol_.file);
    const auto because = [&](const std::string& cause) {
      refuse(symbol_.file, symbol_.offset, cause);
    };
    if (symbol_.type.isReference()) because("it is a reference");
    if (symbol_.traits.isInUnion) because("it shares its storage");
    if (!symbol_.traits.isInert)
      because("making, copying or destroying a " + symbol_.type.spelling + " may be seen");
    if (const std::string why = whyRegisteredByName(symbol_, evidence_); !why.empty()) because(why);
    const auto sharesDeclaration = [&](const FunctionFacts* other) {
      return other != field_.declaration && other->file == symbol_.file &&
             other->extent.begin == field_.declaration->extent.begin;
    };
    if (anyOf(facts_.functions(), sharesDeclaration) ||
        text.tokenAt(symbol_.offset + Offset(symbol_.name.size())) == ":")
      because("it shares its declaration, or is a bit-field");
    if (!membersNamed(move_.asked.target->id, symbol_.name, facts_).empty())
      verdict_.refuse(RefusalCode::NameTaken, move_.asked.target->file, move_.asked.target->line,
                      "a member " + symbol_.name);
    for (const Use& use : field_.declaration->uses) {
      const Symbol& used = facts_.symbol(use.symbol);
      const bool isPart =
          use.name.end <= symbol_.offset && symbol_.type.holding != Holding::Pointer;
      if (!isPart && !namesConstant(use, facts_) && !move_.carries(used))
        because("its initialiser is no constant");
    }
  }

  /// False if all code only takes the field's value or assigns it, and none hands out the host.
  bool mayBeReachedIndirectly() const {
    const auto handsOutHost = [&](const FunctionFacts* code) {
      return code->owner == move_.asked.host->id && anyOf(code->uses, [&](const Use& use) {
               const bool isCaptured = use.isOnThis() && isInLambda(*code, use.name.begin);
               return isCaptured ||
                      (use.subject == Subject::This && use.role != Role::MemberAccess);
             });
    };
    const auto keepsNoAddress = [&](const Reference& one) {
      const UseTraits& use = one.use->traits;
      return initialiserAt(one, evidence_) ||
             (symbol_.type.isScalar && (use.isValueRead || (use.mutates && !use.escapes)));
    };
    return anyOf(facts_.functions(), handsOutHost) ||
           !allOf(facts_.referencesTo(symbol_.id), keepsNoAddress);
  }

  /// The field will end its life with the target. What runs between that time and its old one can
  /// tell, if it has a way to the field.
  void checkNeighbours() {
    if (!mayBeReachedIndirectly()) return;
    const Symbol& target = *field_.targetField;
    const std::string cause = " may use it while " + target.name + " does not exist";
    // The destructor's body deletes such a target, before any field ends.
    const bool isDeletedFirst = target.type.holding == Holding::Pointer;
    for (const SymbolId id : facts_.classFacts(move_.asked.host->id)->members) {
      const Symbol& other = facts_.symbol(id);
      if (other.kind == SymbolKind::Field && !other.traits.isInert &&
          symbol_.offset < other.offset && (isDeletedFirst || other.offset < target.offset))
        refuse(other.file, other.offset, other.name + cause);
    }
    for (const Reference& reference : facts_.referencesTo(target.id)) {
      const bool isDeletion =
          evidence_.text(reference.from->file).tokenBefore(reference.use->begin) == "delete";
      const auto callsLater = [&](const Use& use) {
        return use.name.begin > reference.use->name.begin && use.traits.isCalled;
      };
      if (isDeletion && anyOf(reference.from->uses, callsLater))
        refuse(reference, "the rest of the destructor" + cause);
    }
  }

  /// A global that is set at compile time can be used while other globals are initialised. With a
  /// field that has a constructor, it would be set in its turn, and lose what they have written.
  void checkGlobalTargets() {
    const auto callsFunction = [&](const Use& use) {
      const Symbol& used = facts_.symbol(use.symbol);
      return used.isFunction() || used.kind == SymbolKind::Constructor;
    };
    const auto startsWithCall = [&](const FieldInitialiser& one) {
      return field_.isConstant &&
             anyOf(one.uses(), [&](const Use* use) { return callsFunction(*use); });
    };
    if (symbol_.type.isScalar && !anyOf(field_.declaration->uses, callsFunction) &&
        !anyOf(field_.initialisers, startsWithCall))
      return;
    const std::vector<LayoutUse> hosts = facts_.layoutUsesOf(move_.asked.host->id);
    for (const LayoutUse& use : facts_.layoutUsesOf(move_.asked.target->id)) {
      const auto holdsFieldAlready = [&](const LayoutUse& host) {
        return host.kind == use.kind && host.file == use.file && host.line == use.line;
      };
      if (use.kind == LayoutUse::Kind::Global && !anyOf(hosts, holdsFieldAlready))
        verdict_.refuse(RefusalCode::FieldStays, use.file, use.line,
                        fmt::format("{} cannot move, because it may delay this global's "
                                    "initialisation",
                                    symbol_.qualifiedName()));
    }
  }

  void checkOtherUses() {
    for (const Reference& other : field_.otherUses) {
      const Use& use = *other.use;
      const bool inLifetime = other.from->owner == move_.asked.host->id &&
                              !facts_.symbol(other.from->symbol).isFunction();
      if (use.traits.inMacroBody || use.receiver == Receiver::None ||
          !other.from->body.contains(use.name) ||
          (inLifetime && facts_.symbol(other.from->symbol).kind == SymbolKind::Destructor &&
           field_.targetField->type.isPointerLike())) {
        refuse(other, "this use cannot go through " + field_.targetField->name);
      } else if (!canAccess(*field_.targetField, other.from->owner, use.objectClass, facts_)) {
        refuse(other, "this code cannot reach " + field_.targetField->name);
      } else if (field_.access != Access::Public) {
        refuse(other, "code that stays uses it too",
               FlagOffer{"--widen", "public",
                         "to make it public in the target, or move that code as well"});
      }
    }
  }

  void checkInitialisers() {
    if (field_.initialisers.empty() || field_.isConstant) return;
    if (symbol_.traits.isConst || hasSubstring(symbol_.type.spelling, "["))
      refuse(symbol_.file, symbol_.offset, "a constructor could not assign it");
    for (const FieldInitialiser& initialiser : field_.initialisers) checkDelay(initialiser);
  }

  /// The initialiser becomes an assignment in the constructor's body, which runs after all the
  /// others.
  void checkDelay(const FieldInitialiser& initialiser) {
    const FunctionFacts& constructor = *initialiser.constructor;
    const auto own = initialiser.uses();
    const auto clashes = [&](const Use& other) {
      if (other.name.begin >= constructor.body.begin ||
          initialiser.whole.contains(other.name.begin))
        return false;
      if (other.subject == Subject::This ||
          (other.isOnThis() && facts_.symbol(other.symbol).isFunction()))
        return true;
      return other.subject == Subject::Parameter && anyOf(own, [&](const Use* use) {
               return use->subject == Subject::Parameter && use->parameter == other.parameter &&
                      (use->traits.mutates || other.traits.mutates || other.traits.mutatesPointee);
             });
    };
    const bool isTried = evidence_.text(constructor.file).tokenAt(constructor.body.begin) != "{";
    if (isTried || !allOf(own, [&](const Use* use) { return isPureInInitialiser(*use, facts_); }) ||
        anyOf(constructor.uses, clashes))
      refuse(constructor.file, initialiser.whole.begin,
             "this initialiser cannot wait for the constructor's body");
  }

  const MovedField& field_;
  const Symbol& symbol_;
  const MoveGroup& group_;
  const Move& move_;
  const Evidence& evidence_;
  const FactBase& facts_;
  MoveVerdict& verdict_;
};

}  // namespace

void checkFields(const MoveGroup& group, const Evidence& evidence, MoveVerdict& verdict) {
  if (group.fields.empty()) return;
  checkOwnership(group.moves.front(), *group.fields.front().targetField, evidence, verdict);
  checkTargetLifetime(group, evidence, verdict);
  for (const MovedField& field : group.fields) FieldCheck(field, group, evidence, verdict).run();
}

}  // namespace rehome
