// Several suggestions as one edit. Their effects on speed do not add up, so each set is measured.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "pipeline/edits/edit.h"

namespace rehome {

struct Combination {
  std::vector<std::size_t> parts;  ///< Indices of edits, in rising order.
  double maintainability = 0;      ///< The project's, after it.
};

/// The pairs and triples, the most maintainable first, if each edit did to the project what it does
/// alone. That needs no parse, and serves to choose those that are planned together.
std::vector<Combination> rankCombinations(const std::vector<ProposedEdit>& edits, Session& session);

/// The project's maintainability index after the change.
double maintainabilityAfter(const Change& change, Session& session);

}  // namespace rehome
