#include "static_checks/move/decisions/call_sites.h"
#include "static_checks/move/move_group.h"

#include <fmt/core.h>

#include "static_checks/move/checks/callers.h"
#include "static_checks/move/decisions/decisions.h"
#include "static_checks/move/hierarchy.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool isFromMovedCode(const Reference& reference, const Move& move) {
  return move.moveOf(reference.from->symbol) != nullptr;
}

/// For such a call, findUsesForCallees has given the caller all that it needs from the host.
bool isOnMovedThis(const Reference& reference, const Move& move) {
  return isFromMovedCode(reference, move) && reference.use->isOnThis();
}

/// The member itself, or an accessor of it; 0 if the caller may use neither.
SymbolId memberOrAccessor(const Symbol& member, bool toChange, const Reference& reference,
                          const Move& move, const Evidence& evidence) {
  const auto mayUse = [&](const Symbol& one) {
    return canAccess(one, rightsOfCaller(reference, move), reference.use->objectClass,
                     evidence.facts);
  };
  if (member.id == 0 || isOnMovedThis(reference, move) || mayUse(member)) return member.id;
  std::vector<SymbolId> members;
  if (const ClassFacts* owner = evidence.facts.classFacts(member.parent)) members = owner->members;
  for (const Use& use : move.found.definition->uses) members.push_back(use.symbol);
  for (const SymbolId id : members) {
    const Symbol& accessor = evidence.symbol(id);
    const bool fits = (accessor.traits.isConst || !move.asked.method->traits.isConst) &&
                      (!toChange || !accessor.type.isConst) &&
                      (member.type.classId != 0 || accessor.type.spelling == member.type.spelling);
    if (accessor.kind == SymbolKind::Method && !accessor.isOperator() &&
        move.moveOf(id) == nullptr && fieldBehind(accessor, evidence.facts) == member.id && fits &&
        mayUse(accessor))
      return id;
  }
  return 0;
}

CallSite callSiteAt(const Reference& reference, const Move& move, const Evidence& evidence) {
  CallSite site{reference};
  if (move.decided.route.kind == RouteKind::Field)
    site.field = memberOrAccessor(evidence.symbol(move.decided.route.field), !move.decided.isConst,
                                  reference, move, evidence);
  for (const HiddenMember* passed : move.passedValues()) {
    const Symbol& member = evidence.symbol(passed->member);
    const bool mayChangePointee = member.type.isPointerLike() && !member.type.isConst;
    site.values.push_back(memberOrAccessor(member, mayChangePointee, reference, move, evidence));
  }
  return site;
}

/// If a forwarder stays anyway, a caller keeps calling it rather than gain an include or a link
/// dependency.
bool prefersForwarder(const Reference& reference, const Move& move, const Evidence& evidence) {
  if (isFromMovedCode(reference, move)) return false;
  const bool mayNotLink = move.asked.method->traits.isExported &&
                          !move.asked.target->traits.isExported &&
                          reference.from->file != move.found.definition->file;
  return mayNotLink || reference.call == nullptr ||
         (!move.group->createsTarget &&
          !evidence.graph.reaches(reference.from->file, move.asked.target->file));
}

}  // namespace

void decideCallSites(Move& move, const Evidence& evidence) {
  const auto references = evidence.facts.referencesTo(move.asked.method->id);
  const auto needsForwarder = [&](const Reference& one) {
    return one.call != nullptr && !isFromMovedCode(one, move) &&
           !reachesHostState(one, move, evidence);
  };
  if (move.decided.route.kind == RouteKind::Field && !move.keepsForwarder() &&
      anyOf(references, needsForwarder))
    move.decided.forwarderReason =
        fmt::format("callers outside {} cannot reach its fields", move.asked.host->name);
  for (const Reference& reference : references) {
    if (move.keepsForwarder() && prefersForwarder(reference, move, evidence)) continue;
    if (!obstacleToRewriting(reference, move, evidence))
      move.decided.sites.push_back(callSiteAt(reference, move, evidence));
  }
  if (!move.keepsForwarder()) return;
  move.decided.forwarderSite =
      callSiteAt(ForwarderCall(*move.found.definition).reference(), move, evidence);
  move.decided.forwarderSite.reference = {};
}

void decideAccess(Move& move, const Evidence& evidence) {
  if (move.staysInHierarchy()) {
    const Access old = move.asked.method->access;
    move.decided.access = move.asked.access.value_or(
        movesUp(move, evidence.facts) ? std::min(old, Access::Protected) : old);
    return;
  }
  const auto references = evidence.facts.referencesTo(move.asked.method->id);
  const auto isMoved = [&](const Reference& one) { return isFromMovedCode(one, move); };
  const auto isInsider = [&](const Reference& one) {
    return isMoved(one) || evidence.facts.isInside(one.from->owner, move.asked.target->id);
  };
  const bool wasPublic =
      move.asked.method->access == Access::Public && move.asked.method->parent != 0;
  const bool servesTarget = !move.decided.route.hasReceiver() &&
                            move.decided.route.kind != RouteKind::Static &&
                            !allOf(references, isMoved);
  const bool isPrivate = !move.isToNamespace() && !references.empty() &&
                         allOf(references, isInsider) && !move.keepsForwarder() &&
                         (servesTarget || !wasPublic);
  move.decided.access = move.asked.access.value_or(isPrivate ? Access::Private : Access::Public);
}

SymbolId rightsOfCaller(const Reference& reference, const Move& move) {
  return isFromMovedCode(reference, move) ? move.asked.target->id : reference.from->owner;
}

bool reachesHostState(const Reference& reference, const Move& move, const Evidence& evidence) {
  const CallSite site = callSiteAt(reference, move, evidence);
  const Move* caller = move.moveOf(reference.from->symbol);
  const bool spellsLinks = !isOnMovedThis(reference, move) ||
                           (caller->decided.hasRoute && !caller->sharesThisWith(move));
  return (move.decided.route.kind != RouteKind::Field || site.field != 0) &&
         !contains(site.values, 0) && allOf(move.links(), [&](SymbolId link) {
           const Symbol& member = evidence.symbol(link);
           return !spellsLinks ||
                  canAccess(member, rightsOfCaller(reference, move), member.parent, evidence.facts);
         });
}

}  // namespace rehome
