// The stages for one host, from its methods to the candidates worth showing.
#pragma once

#include <vector>

#include "pipeline/hosts.h"
#include "pipeline/selector.h"

namespace rehome {

struct HostRanking {
  std::vector<const FunctionFacts*> definitions;  ///< All of the host's.
  std::size_t considered = 0;                     ///< Those that the question selects.
  std::vector<const FunctionFacts*> movable;      ///< Those of them that pass the filter.
  std::vector<Candidate> candidates;              ///< Best first.
};

/// Filters the host's methods, retrieves their targets, and ranks both.
HostRanking rankHost(const Host& host, const FactBase& facts, Session& session);

/// Those of one host's candidates that are shown. A model may reorder their targets.
std::vector<Finding> selectMoves(std::vector<Candidate>& candidates, const Host& host,
                                 Selector& selector, Session& session);

}  // namespace rehome
