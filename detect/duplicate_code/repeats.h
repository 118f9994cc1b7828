// Runs that occur more than once in some sequences, in time linear in their length.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/hash.h"

namespace rehome {

struct Repeat {
  struct Start {
    std::uint32_t sequence = 0;
    std::uint32_t index = 0;

    auto operator<=>(const Start&) const = default;
  };

  std::vector<Start> starts;  ///< In order, and so far apart that the runs do not overlap.
  std::uint32_t length = 0;
};

/// Each run that could not be made longer at either end without losing an occurrence. One that
/// overlaps itself, as in a long list of like elements, is cut off at `longest`.
std::vector<Repeat> findRepeats(const std::vector<std::vector<Hash>>& sequences,
                                std::uint32_t longest);

}  // namespace rehome
