// The one feasibility check, which both labels suggestions and guards edits.
#pragma once

#include <string>
#include <vector>

#include "static_checks/move.h"

namespace rehome {

/// The files whose facts checkMove must have before its silence means anything.
std::vector<std::string> filesConcerned(const std::string& methodName, const std::string& newName,
                                        const CatalogueClass* host, const std::string& declaringFile,
                                        const CatalogueClass& target, const Catalogue& catalogue,
                                        const IncludeGraph& graph);

/// Chooses a route and lists every obstacle on it. The move is feasible if there is none.
Move checkMove(SymbolId method, SymbolId target, const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
