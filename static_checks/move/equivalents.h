// What the target has of its own, in place of a member of the host.
#pragma once

#include <optional>

#include "static_checks/move/move.h"

namespace rehome {

/// The target's member that a method of the host only forwards to along the route; else 0.
SymbolId forwardedTo(const Symbol& method, const Route& route, const Evidence& evidence);

/// The --map that would spare the body this member of the host, where names and types match.
std::optional<FlagOffer> mappingOffer(const Symbol& member, const Move& move,
                                      const Evidence& evidence);

/// Adds the offers that would spare the move a parameter.
void offerMappings(Move& move, const Evidence& evidence);

}  // namespace rehome
