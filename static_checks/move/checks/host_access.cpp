#include "static_checks/move/checks/checks.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// --with-field, if the member is a field that nothing but moved code uses.
std::optional<FlagOffer> fieldOffer(const Symbol& member, const Move& move,
                                    const Evidence& evidence) {
  const Route& route = move.decided.route;
  if (member.kind != SymbolKind::Field || member.parent != move.asked.host->id ||
      member.type.isReference() || route.kind != RouteKind::Field || !route.tail.empty() ||
      !isUsedOnlyByGroup(member, *move.group, evidence))
    return std::nullopt;
  MoveVerdict trial;
  checkOwnership(move, evidence.symbol(route.field), evidence, trial);
  if (!trial.refusals.empty()) return std::nullopt;
  return FlagOffer{"--with-field", member.name, "to take the field along"};
}

std::optional<FlagOffer> offerToReach(const InaccessibleMember& inaccessible, const Move& move,
                                      const Evidence& evidence) {
  const Symbol& member = evidence.symbol(inaccessible.member);
  if (inaccessible.isOnThis) {
    if (auto offer = mappingOffer(member, move, evidence)) return offer;
    if (auto offer = fieldOffer(member, move, evidence)) return offer;
  }
  if (!inaccessible.isPassable || move.asked.isHelper) return std::nullopt;
  return FlagOffer{"--keep-forwarder", "", "to have the host pass it in"};
}

/// The old `this` was fixed when the call began, but a back reference is read again at each use.
void checkBackReference(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  if (move.decided.route.kind != RouteKind::Holder) return;
  const Symbol& field = evidence.symbol(move.decided.route.field);
  const FunctionFacts& body = *move.found.definition;
  const auto mayDiffer = [&](const Use* use) {
    return isInLambda(body, use->name.begin) ||
           (field.type.isPointerLike() && mayChangeDuring(field, body, evidence));
  };
  if (anyOf(move.usesOfHostObject(evidence.facts), mayDiffer))
    verdict.refuse(RefusalCode::Reassigned, body.file, body.line, field.name);
}

}  // namespace

void checkHostAccess(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const InaccessibleMember& one : move.decided.inaccessibleMembers) {
    const Symbol& member = evidence.symbol(one.member);
    const Place& use = one.firstUse;
    verdict.refuse(one.isHostState ? RefusalCode::PrivateState : RefusalCode::PrivateElsewhere,
                   use.file, evidence.text(use.file).lineOf(use.offset),
                   (member.access == Access::Private ? "the private " : "the protected ") +
                       member.qualifiedName(),
                   offerToReach(one, move, evidence));
  }
  checkBackReference(move, evidence, verdict);
}

}  // namespace rehome
