#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "detect/move/usage.h"

namespace rehome {

/// Follows the calls among the functions of one host.
class SiblingCalls {
 public:
  SiblingCalls(const Usages& siblings, const FactBase& facts);

  /// The function's usage, with each call of a sibling replaced by what that one uses, as deep as
  /// such calls go. Of more than 500 siblings that it reaches, only the nearest count.
  Usage reachedBy(const FunctionFacts& function);

 private:
  /// As in MemberUsage::add, two members of a class are one if their ids or their names are. Each
  /// id and each name has a slot.
  struct Touch {
    const CatalogueClass* owner = nullptr;  ///< Null for the host.
    const MemberUsage::Member* member = nullptr;
    std::size_t idSlot = 0;
    std::size_t nameSlot = 0;
  };
  struct Slot {
    std::size_t search = 0;    ///< The last one that filled it.
    std::size_t position = 0;  ///< Among the members that this search found.
  };
  struct Sibling {
    std::vector<Touch> touches;
    std::vector<Sibling*> callees;
    std::size_t search = 0;  ///< The last one that reached it.
  };

  void add(const Touch& touch, MemberUsage& found);

  std::map<const FunctionFacts*, Sibling> siblings_;
  std::vector<Slot> slots_;
  std::size_t search_ = 0;
};

}  // namespace rehome
