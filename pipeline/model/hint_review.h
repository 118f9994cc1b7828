#pragma once

#include <string>
#include <vector>

#include "detect/hint.h"
#include "pipeline/session.h"

namespace rehome {

/// What a language model thinks of one hint. All is empty if it gave no usable answer.
struct HintReview {
  double shift = 0;  ///< In log-odds.
  std::string reason;
  std::string name;  ///< In the style of the proposed one; not checked for clashes.
};

/// One for each hint. The session must have an advisor.
std::vector<HintReview> reviewHints(const std::vector<Hint>& hints, Session& session);

}  // namespace rehome
