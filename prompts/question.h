#pragma once

#include <span>

#include "prompts/advisor.h"

namespace rehome {

/// What all questions have in common. It borrows from them.
struct Question {
  const Offer* host = nullptr;
  const Offer* method = nullptr;  ///< The one that seeks a home; null in a critique.
  std::span<const Offer> offers;
  bool asksForNames = false;  ///< The offers are fragments of the host, which is a function.
  bool offersEdits = false;   ///< Or else hints, and the host is their file.

  bool offersMethods() const { return method == nullptr; }
};

}  // namespace rehome
