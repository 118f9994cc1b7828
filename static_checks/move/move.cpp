#include "static_checks/move/move.h"

#include <fmt/core.h>

#include "static_checks/move/move_group.h"
#include "support/collections.h"

namespace rehome {

std::string FlagOffer::sentence() const {
  return fmt::format("Pass {}{}{} {}.", flag, value.empty() ? "" : " ", value, condition);
}

std::size_t Move::placeAmong(std::size_t places, std::string_view purpose) const {
  return disguise ? hashOf(purpose, *disguise) % places : places - 1;
}

std::size_t Move::droppedParameter() const {
  return dropsParameter ? route.parameter : definition->parameters.size();
}

std::vector<const HiddenMember*> Move::passedValues() const {
  std::vector<const HiddenMember*> passed;
  for (const HiddenMember& member : hiddenMembers) {
    if (member.reach == HiddenMember::Reach::Passed) passed.push_back(&member);
  }
  return passed;
}

const HiddenMember* Move::hidden(SymbolId member) const {
  return findIf(hiddenMembers, [&](const HiddenMember& known) { return known.member == member; });
}

std::vector<const FunctionFacts*> Move::parts() const {
  if (declaration == definition) return {definition};
  return {declaration, definition};
}

std::vector<const Use*> Move::bodyUses() const {
  std::vector<const Use*> uses;
  for (const auto* list : {&definition->uses, &borrowedUses}) {
    for (const Use& use : *list) {
      if (!isDropped(use.name.begin)) uses.push_back(&use);
    }
  }
  return uses;
}

bool Move::isDropped(Offset offset) const {
  return anyOf(droppedStatements, [&](Span span) { return span.contains(offset); });
}

const Move* Move::fellow(SymbolId function) const {
  if (function == method->id) return this;
  return findIf(group->moves, [&](const Move& one) { return one.method->id == function; });
}

bool Move::sharesThisWith(const Move& callee) const {
  if (callee.isStatic || callee.route.kind == RouteKind::Parameter) return false;
  return callee.route.kind == RouteKind::Caller ||
         (callee.route.kind == route.kind && callee.route.field == route.field &&
          callee.route.tail == route.tail);
}

bool Move::carries(const Symbol& symbol) const {
  return anyOf(group->companions,
               [&](const Companion& one) { return one.isMember() && one.holds(symbol); }) ||
         anyOf(group->fields, [&](const MovedField& one) { return one.symbol->id == symbol.id; });
}

std::vector<SymbolId> Move::links() const {
  if (!route.isOpaque() || receivers.empty()) return route.links;
  std::vector<SymbolId> named{receivers.front().use->symbol};
  for (const Use* step : receivers.front().steps) named.push_back(step->symbol);
  std::erase(named, route.field);
  return named;
}

const ReceiverUse* Move::receiverAt(const Use& use) const {
  return findIf(receivers, [&](const ReceiverUse& one) { return one.use == &use; });
}

const Equivalent* Move::equivalentOf(const Use& use) const {
  if (use.subject != Subject::Symbol || use.receiver == Receiver::Object) return nullptr;
  return findIf(equivalents, [&](const Equivalent& one) { return one.member == use.symbol; });
}

bool Move::isSpent(const Use& use, const FactBase& facts) const {
  const auto isPart = [&](const ReceiverUse& one) {
    return one.use == &use || contains(one.steps, &use);
  };
  if (anyOf(receivers, isPart) || equivalentOf(use) != nullptr) return true;
  const auto travels = [&](const Use& one) {
    return one.symbol != 0 && (fellow(one.symbol) != nullptr || carries(facts.symbol(one.symbol)));
  };
  if (use.symbol != host->id || use.symbol == 0) return travels(use);
  // The `Host` of `Host::member`.
  return anyOf(parts(), [&](const FunctionFacts* part) {
    return anyOf(part->uses, [&](const Use& one) { return &one == &use; }) &&
           anyOf(part->uses, [&](const Use& next) {
             return next.name.begin == use.name.end + 2 && travels(next);
           });
  });
}

bool Move::usesHost(const Use& use, const FactBase& facts) const {
  if (use.subject == Subject::This) return use.role != Role::MemberAccess;
  if (!use.isOnThis() || !facts.symbol(use.symbol).isInstanceMember()) return false;
  if (const Move* callee = fellow(use.symbol)) return callee != this && callee->passesHost();
  return !isSpent(use, facts);
}

void Move::refuse(RefusalCode code, const std::string& file, std::uint32_t line,
                  std::string subject, const std::optional<FlagOffer>& offer) {
  Refusal refusal{code, file, line, std::move(subject), offer ? offer->sentence() : ""};
  if (!contains(refusals, refusal)) refusals.push_back(std::move(refusal));
  if (offer && !contains(offers, *offer)) offers.push_back(*offer);
}

void Move::assume(std::string assumption) {
  if (!contains(assumptions, assumption)) assumptions.push_back(std::move(assumption));
}

}  // namespace rehome
