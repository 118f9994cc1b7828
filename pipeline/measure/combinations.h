// Several suggestions as one edit. Their effects do not add up, so each set is judged as a whole.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "pipeline/edit.h"

namespace rehome {

struct Combination {
  std::vector<std::size_t> parts;  ///< Indices of edits, in rising order.
  double maintainability = 0;      ///< The project's, after it.
};

/// The pairs and triples whose edits do not overlap, the most maintainable first.
std::vector<Combination> rankCombinations(const std::vector<ProposedEdit>& edits, Session& session);

std::variant<VerifiedEdit, Refusals> combine(const Combination& combination,
                                             const std::vector<ProposedEdit>& edits,
                                             Session& session);

}  // namespace rehome
