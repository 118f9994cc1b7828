// Which command the cues of a clause point to.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/chat/plain/clauses.h"
#include "cli/chat/request.h"

namespace rehome::plain {

enum class Certainty : std::uint8_t {
  Guess,   ///< The user is asked first.
  Likely,  ///< Good enough without a model, but a model would understand it better.
  Sure,
};

struct Intent {
  std::vector<Cue> cues;  ///< A clause must have them all, in any order.
  ChatVerb verb;
  Certainty certainty;
};

/// Null if the clause points to none.
const Intent* intentOf(const Clause& clause);

}  // namespace rehome::plain
