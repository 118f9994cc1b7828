#include <set>

#include "static_checks/move/checks/checks.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/field_changes.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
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
  if (!move.group->createsTarget)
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

bool isMadePublic(const HiddenMember* hidden) {
  return hidden != nullptr && hidden->way == HiddenMember::Way::MadePublic;
}

/// A class has standard layout only if its fields have one access, and is an aggregate only if that
/// is public.
bool wideningChangesTraits(SymbolId owner, const Move& move, const FactBase& facts) {
  const ClassFacts* known = facts.classFacts(owner);
  if (known == nullptr) return true;
  std::set<Access> before;
  std::set<Access> after;
  for (const SymbolId id : known->members) {
    const Symbol& member = facts.symbol(id);
    if (member.kind != SymbolKind::Field) continue;
    const bool isWidened =
        isMadePublic(move.hidden(id)) ||
        anyOf(move.group->moves, [&](const Move& other) { return isMadePublic(other.hidden(id)); });
    before.insert(member.access);
    after.insert(isWidened ? Access::Public : member.access);
  }
  return before != after && (before.size() == 1 || after.size() == 1);
}

/// A new public member must not change what `requires { x.rate; }` or a type trait finds.
void checkWidening(const HiddenMember& hidden, const Move& move, const Evidence& evidence,
                   MoveVerdict& verdict) {
  const bool addsAccessor = hidden.way == HiddenMember::Way::NewAccessor;
  if (!addsAccessor && !isMadePublic(&hidden)) return;
  const Symbol& member = evidence.symbol(hidden.member);
  const std::string& name = addsAccessor ? hidden.name : member.name;
  for (const Place& place : memberDetectionsOf(name, evidence))
    verdict.refuse(RefusalCode::DetectedName, place.file,
                   evidence.text(place.file).lineOf(place.offset), name,
                   FlagOffer{"--widen", "friend", "to give the host no new public member"});
  if (addsAccessor || member.kind != SymbolKind::Field ||
      !wideningChangesTraits(member.parent, move, evidence.facts))
    return;
  for (const LayoutUse& use : evidence.facts.layoutUsesOf(member.parent)) {
    if (use.kind == LayoutUse::Kind::Query || use.kind == LayoutUse::Kind::Size)
      verdict.refuse(RefusalCode::ChangesTrait, use.file, use.line, member.qualifiedName());
  }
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
  for (const HiddenMember& hidden : move.decided.hiddenMembers)
    checkWidening(hidden, move, evidence, verdict);
  checkBackReference(move, evidence, verdict);
}

}  // namespace rehome
