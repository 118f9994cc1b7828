// Names for the parameters and accessors that a move adds, in the project's own manner.
#pragma once

#include <string>
#include <string_view>

#include "static_checks/move/move.h"

namespace rehome {

/// A field's name without the marks of a field: m_rate, _rate, rate_ and mRate give "rate".
std::string plainName(std::string_view name);

/// Decides the host parameter's name, and its position.
void decideHostName(Move& move, const Evidence& evidence);

/// For the parameter that brings a field's value, or a getter's.
std::string valueName(const Symbol& member, const Move& move, const Evidence& evidence);

/// In the manner of the host's other methods: rate(), getRate(), GetRate() or get_rate().
std::string accessorName(const Symbol& field, const FactBase& facts);

/// In the manner of the owner's other methods: setRate(), SetRate() or set_rate().
std::string setterName(const Symbol& field, const Symbol& owner, const FactBase& facts);

}  // namespace rehome
