#include "detect/move/sibling_calls.h"

#include <algorithm>
#include <utility>

#include "support/collections.h"

namespace rehome {

SiblingCalls::SiblingCalls(const Usages& siblings, const FactBase& facts) {
  std::map<std::pair<const CatalogueClass*, SymbolId>, std::size_t> ids;
  std::map<std::pair<const CatalogueClass*, std::string_view>, std::size_t> names;
  const auto touchOf = [&](const CatalogueClass* owner, const MemberUsage::Member& member) {
    Touch touch{owner, &member};
    touch.idSlot = ids.try_emplace({owner, member.id}, ids.size() + names.size()).first->second;
    touch.nameSlot =
        names.try_emplace({owner, member.name}, ids.size() + names.size()).first->second;
    return touch;
  };
  for (const auto& [function, usage] : siblings) {
    Sibling& sibling = siblings_[function];
    for (const auto& [known, used] : usage.foreign) {
      for (const MemberUsage::Member& member : used.members)
        sibling.touches.push_back(touchOf(known, member));
    }
    for (const MemberUsage::Member& member : usage.own.members) {
      if (const FunctionFacts* callee = facts.definitionOf(member.id); siblings.contains(callee)) {
        sibling.callees.push_back(&siblings_[callee]);
      } else {
        sibling.touches.push_back(touchOf(nullptr, member));
      }
    }
  }
  slots_.resize(ids.size() + names.size());
}

Usage SiblingCalls::reachedBy(const FunctionFacts& function) {
  // Without a bound, a chain of calls would take time in the square of its length.
  constexpr std::size_t kMostReached = 500;
  Usage reached;
  std::vector open{&siblings_.at(&function)};
  open.front()->search = ++search_;
  for (std::size_t i = 0; i < std::min(open.size(), kMostReached); ++i) {
    for (const Touch& touch : open[i]->touches)
      add(touch, touch.owner != nullptr ? reached.foreign[touch.owner] : reached.own);
    for (Sibling* callee : open[i]->callees) {
      if (std::exchange(callee->search, search_) != search_) open.push_back(callee);
    }
  }
  return reached;
}

void SiblingCalls::add(const Touch& touch, MemberUsage& found) {
  Slot& id = slots_[touch.idSlot];
  Slot& name = slots_[touch.nameSlot];
  std::size_t position = found.members.size();
  if (id.search == search_) position = id.position;
  if (name.search == search_) position = std::min(position, name.position);
  if (position == found.members.size()) {
    id = name = {search_, position};
    return found.members.push_back(*touch.member);
  }
  double& weight = found.members[position].weight;
  weight = std::max(weight, touch.member->weight);
}

}  // namespace rehome
