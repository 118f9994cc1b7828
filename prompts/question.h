#pragma once

#include <span>

#include "prompts/advisor.h"

namespace rehome {

/// What the critique and the choice have in common. It borrows from them.
struct Question {
  const Offer* host = nullptr;
  const Offer* method = nullptr;  ///< The one that seeks a home; null in a critique.
  std::span<const Offer> offers;

  bool offersMethods() const { return method == nullptr; }
};

}  // namespace rehome
