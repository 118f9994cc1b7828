#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/session.h"
#include "pipeline/suggestion.h"

namespace rehome {

struct Contribution {
  std::string signal;
  double logOdds = 0;
};

struct Explanation {
  /// The move to the named class, else to the best one. It has no targets if there is none to name.
  Suggestion suggestion;
  std::optional<std::string> whyNotSuggested;
  std::vector<Contribution> contributions;  ///< Largest first.
};

/// Never asks a language model. `target` may be empty.
Explanation explain(Session& session, const std::string& method, const std::string& target);

}  // namespace rehome
