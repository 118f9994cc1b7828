// Move to a namespace: a method becomes a free function, or a free function changes its namespace.
//
// Before:                                     After:
//   int Order::tax(int net) const { ... }       static int tax(const Order& order, int net) { ... }
//   order.tax(5);                               tax(order, 5);
//
// It is the static route of a move, with a target that stands for the place of the declaration.
#pragma once

#include <string>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/move/move_options.h"

namespace rehome {

SymbolId idOfNamespace(const std::string& name);

/// The facts with a symbol of that id for the functions' new home, which `checkMoves` takes as a
/// target. The home is the one source that uses the methods, if there is just one. Else it is
/// --file, or the namespace's own header, or the header that declares them now.
FactBase withNamespace(const std::string& name, const std::vector<SymbolId>& methods,
                       const MoveOptions& options, const Evidence& evidence);

/// The header that declares most of a namespace's functions; empty if none does. Code that lies
/// within the namespace already has no need of it.
std::string headerOfNamespace(const std::string& name, const Symbol& method,
                              const Catalogue& catalogue, const IncludeGraph& graph);

}  // namespace rehome
