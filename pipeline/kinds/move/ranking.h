// The stages for one host, from its methods to the candidates worth showing.
#pragma once

#include <vector>

#include "pipeline/hosts.h"

namespace rehome {

struct HostRanking {
  std::vector<const FunctionFacts*> definitions;  ///< All of the host's.
  std::size_t considered = 0;                     ///< Those that the question selects.
  std::vector<const FunctionFacts*> movable;      ///< Those of them that pass the filter.
  std::vector<Candidate> candidates;              ///< Best first.
};

/// Stages 1, 2 and 4: filter the host's methods, retrieve their targets, and rank both.
HostRanking rankHost(const Host& host, const FactBase& facts, Session& session);

/// Stages 3, 5 and 6, then the first half of 7: the model's opinions, and the threshold, which
/// `all` drops.
std::vector<Candidate> select(std::vector<Candidate> candidates, const Host& host, bool all,
                              Session& session);

}  // namespace rehome
