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

  /// The field will begin and end its life with the target. A field that is declared between the
  /// two can tell, if its constructor or destructor has a way back to the host.
  void checkNeighbours() {
    const Symbol& host = *move_.asked.host;
    const auto handsOutHost = [&](const FunctionFacts* code) {
      return code->owner == host.id && anyOf(code->uses, [&](const Use& use) {
               const bool isCaptured = use.isOnThis() && isInLambda(*code, use.name.begin);
               return isCaptured ||
                      (use.subject == Subject::This && use.role != Role::MemberAccess);
             });
    };
    const auto takesAddress = [](const Reference& one) { return one.use->traits.escapes; };
    if (!anyOf(facts_.functions(), handsOutHost) &&
        !anyOf(facts_.referencesTo(symbol_.id), takesAddress))
      return;
    const Offset target = field_.targetField->offset;
    for (const SymbolId id : facts_.classFacts(host.id)->members) {
      const Symbol& other = facts_.symbol(id);
      if (other.kind == SymbolKind::Field && !other.traits.isInert &&
          symbol_.offset < other.offset && other.offset < target)
        refuse(other.file, other.offset,
               other.name + " may use it while " + field_.targetField->name + " does not exist");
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
