#include "static_checks/move/move.h"

#include <fmt/core.h>

#include <utility>
#include "static_checks/move/move_group.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

std::string FlagOffer::words() const {
  std::vector parts{flag, value, condition};
  std::erase(parts, "");
  return join(parts, " ");
}

std::string FlagOffer::sentence() const { return fmt::format("Pass {}.", words()); }

void MoveVerdict::refuse(RefusalCode code, const std::string& file, std::uint32_t line,
                         std::string subject, const std::optional<FlagOffer>& offer) {
  Refusal refusal{code, file, line, std::move(subject), offer ? offer->sentence() : ""};
  if (!contains(refusals, refusal)) refusals.push_back(std::move(refusal));
  if (offer) suggest(*offer);
}

void MoveVerdict::assume(std::string assumption) {
  if (!contains(assumptions, assumption)) assumptions.push_back(std::move(assumption));
}

void MoveVerdict::suggest(const FlagOffer& offer) {
  if (!contains(offers, offer)) offers.push_back(offer);
}

std::size_t Move::droppedParameter() const {
  return decided.dropsParameter ? decided.route.parameter : found.definition->parameters.size();
}

std::vector<const HiddenMember*> Move::passedValues() const {
  std::vector<const HiddenMember*> passed;
  for (const HiddenMember& member : decided.hiddenMembers) {
    if (member.way == HiddenMember::Way::Passed) passed.push_back(&member);
  }
  return passed;
}

const HiddenMember* Move::hidden(SymbolId member) const {
  return findIf(decided.hiddenMembers,
                [&](const HiddenMember& known) { return known.member == member; });
}

std::vector<const FunctionFacts*> Move::parts() const {
  if (found.declaration == found.definition) return {found.definition};
  return {found.declaration, found.definition};
}

std::vector<const Use*> Move::bodyUses() const {
  std::vector<const Use*> uses;
  for (const auto* list : {&found.definition->uses, &found.usesForCallees}) {
    for (const Use& use : *list) {
      if (!isDropped(use.name.begin)) uses.push_back(&use);
    }
  }
  return uses;
}

std::vector<const Use*> Move::usesOfHostObject(const FactBase& facts) const {
  std::vector<const Use*> uses = bodyUses();
  std::erase_if(uses, [&](const Use* use) {
    const HiddenMember* member = hidden(use->symbol);
    return !usesHost(*use, facts) ||
           (member != nullptr && member->way == HiddenMember::Way::Passed);
  });
  return uses;
}

bool Move::isDropped(Offset offset) const {
  return anyOf(decided.droppedStatements, [&](Span span) { return span.contains(offset); });
}

const Move* Move::moveOf(SymbolId function) const {
  if (function == asked.method->id) return this;
  return findIf(group->moves, [&](const Move& one) { return one.asked.method->id == function; });
}

bool Move::sharesThisWith(const Move& callee) const {
  if (callee.decided.isStatic || callee.decided.route.kind == RouteKind::Parameter) return false;
  return callee.decided.route.kind == RouteKind::Caller ||
         (callee.decided.route.kind == decided.route.kind &&
          callee.decided.route.field == decided.route.field &&
          callee.decided.route.tail == decided.route.tail);
}

bool Move::callsUnchanged(const Move& callee) const {
  return group->createsTarget && callee.decided.hasRoute &&
         callee.asked.name == callee.asked.method->name && !callee.passesHost() &&
         callee.passedValues().empty() && (callee.decided.isStatic || sharesThisWith(callee));
}

bool Move::carries(const Symbol& symbol) const {
  return anyOf(group->dependencies,
               [&](const MovedDependency& one) { return one.isMember() && one.holds(symbol); }) ||
         anyOf(group->fields, [&](const MovedField& one) { return one.symbol->id == symbol.id; });
}

std::vector<SymbolId> Move::links() const {
  if (!decided.route.isOpaque() || found.receivers.empty()) return decided.route.links;
  std::vector<SymbolId> named{found.receivers.front().use->symbol};
  for (const Use* step : found.receivers.front().steps) named.push_back(step->symbol);
  std::erase(named, decided.route.field);
  return named;
}

const ReceiverUse* Move::receiverAt(const Use& use) const {
  return findIf(found.receivers, [&](const ReceiverUse& one) { return one.use == &use; });
}

const Equivalent* Move::equivalentOf(const Use& use) const {
  if (use.subject != Subject::Symbol || use.receiver == Receiver::Object) return nullptr;
  return findIf(decided.equivalents,
                [&](const Equivalent& one) { return one.member == use.symbol; });
}

bool Move::isReplaced(const Use& use, const FactBase& facts) const {
  const auto isPart = [&](const ReceiverUse& one) {
    return one.use == &use || contains(one.steps, &use);
  };
  if (anyOf(found.receivers, isPart) || equivalentOf(use) != nullptr) return true;
  const auto travels = [&](const Use& one) {
    return one.symbol != 0 && (moveOf(one.symbol) != nullptr || carries(facts.symbol(one.symbol)));
  };
  if (use.symbol != asked.host->id || use.symbol == 0) return travels(use);
  // In `Host::member`, the qualifier goes if the member moves.
  const auto nextName = Offset(use.name.end + std::string_view("::").size());
  return anyOf(parts(), [&](const FunctionFacts* part) {
    return anyOf(part->uses, [&](const Use& one) { return &one == &use; }) &&
           anyOf(part->uses,
                 [&](const Use& next) { return next.name.begin == nextName && travels(next); });
  });
}

bool Move::usesHost(const Use& use, const FactBase& facts) const {
  if (staysInHierarchy()) return false;
  if (use.subject == Subject::This) return use.role != Role::MemberAccess;
  if (!use.isOnThis() || !facts.symbol(use.symbol).isInstanceMember()) return false;
  if (const Move* callee = moveOf(use.symbol)) return callee != this && callee->passesHost();
  return !isReplaced(use, facts);
}

}  // namespace rehome
