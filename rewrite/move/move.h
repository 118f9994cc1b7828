// Move Method: prints the edit for a move that static_checks/move has described.
//
// Before:
//   int Order::cost(const Address& to) const { return to.zone() * kilos(); }
//   order.cost(home);
// After:
//   int Address::cost(const Order& order) const { return zone() * order.kilos(); }
//   home.cost(order);
//
// The edit declares the method in the target (function.h), respells the names in its body (body.h),
// places its definition (destination.h) and rewrites its callers (calls.h). Fields and dependencies
// may move with it, and the host may keep a forwarder or widen its access (host.h).
//
// Limits: a definition that would not mean the same beside the target's others stays in its file,
// under its new name. Text inside a macro's body is never rewritten. The plan is not yet verified.
#pragma once

#include <cstdint>

#include "index/project/units.h"
#include "rewrite/plan.h"
#include "static_checks/move/move_group.h"

namespace rehome {

/// In falling order of neatness. Verification decides whether a neater one holds.
enum class Strategy : std::uint8_t {
  Neat,
  StayInFile,  ///< The definition does not leave its file.
  Cautious,    ///< It stays too, and no name relies on unqualified lookup.
};

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planMoves(const MoveGroup& group, Strategy strategy, const Evidence& evidence,
               const Units& units);

}  // namespace rehome
