#pragma once

#include <cstdint>

namespace rehome {

/// Whether an edit may save work in the ways that docs/architecture.md lists. Without shortcuts,
/// every affected unit is parsed twice, which the tests compare them with.
enum class Shortcuts : std::uint8_t { Off, On };

}  // namespace rehome
