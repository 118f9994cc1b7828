// Members of the host that the moved body can replace by members of the target.
#pragma once

#include <optional>

#include "static_checks/move/move.h"

namespace rehome {

/// For the host's `int level() { return tank.level(); }`, the target's `level`. 0 if the method
/// does more than forward to the receiver.
SymbolId forwardedTo(const Symbol& method, const Route& route, const Evidence& evidence);

/// A --map from this member of the host to one of the target's with the same name and type.
std::optional<FlagOffer> mappingOffer(const Symbol& member, const Move& move,
                                      const Evidence& evidence);

/// Suggests each --map that would save the moved method a parameter.
void offerMappings(const Move& move, const Evidence& evidence, MoveVerdict& verdict);

}  // namespace rehome
