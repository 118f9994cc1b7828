#include "static_checks/move.h"

#include "support/collections.h"

namespace rehome {

std::size_t Move::placeAmong(std::size_t places, std::string_view purpose) const {
  return disguise ? hashOf(purpose, *disguise) % places : places - 1;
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

bool Move::isDropped(Offset offset) const {
  return anyOf(droppedAssertions, [&](Span span) { return span.contains(offset); });
}

bool Move::usesHost(const Use& use, const FactBase& facts) const {
  if (use.subject == Subject::This) return use.role != Role::MemberAccess;
  return use.isOnThis() && use.symbol != method->id &&
         facts.symbol(use.symbol).isInstanceMember() && !route.isReceiver(use, facts);
}

void Move::refuse(RefusalCode code, const std::string& file, std::uint32_t line,
                  std::string subject) {
  Refusal refusal{code, file, line, std::move(subject)};
  if (!contains(refusals, refusal)) refusals.push_back(std::move(refusal));
}

}  // namespace rehome
