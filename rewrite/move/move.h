// Plans a move that the static checks have found feasible.
//
//   int Order::cost(const Address& to) const { return to.zone() * kilos(); }   order.cost(home)
// becomes
//   int Address::cost(const Order& order) const { return zone() * order.kilos(); } home.cost(order)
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
  Cautious,    ///< Nor does any name rely on unqualified lookup.
};

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planMoves(const MoveGroup& group, Strategy strategy, const Evidence& evidence,
               const Units& units);

}  // namespace rehome
