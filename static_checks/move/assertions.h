// The names in disabled assertions that a move can rewrite, although no parse resolves them.
//
// Under NDEBUG, `assert(count_ > 0)` leaves no facts. But if the body also uses `count_` elsewhere,
// both mean the same field, and both become `host.count_`.
#pragma once

#include <vector>
#include "static_checks/move/move.h"

namespace rehome {

struct AssertedName {
  Use use;                  ///< As a parse with assertions would give it.
  bool isReceiver = false;  ///< It is the `to` of `to.zone()`; else it is a field of the host.
};

std::vector<AssertedName> assertedNamesIn(const Move& move, const FunctionFacts& part,
                                          const Evidence& evidence);

}  // namespace rehome
