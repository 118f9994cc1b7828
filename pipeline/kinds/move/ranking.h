// The stages for one host, from its methods to the candidates worth showing.
#pragma once

#include <vector>

#include "pipeline/lookup/hosts.h"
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

/// Those of one host's candidates that are shown. The class that a model chose becomes the first
/// target of its candidate.
std::vector<Finding> selectMoves(HostRanking& ranking, const Evidence& evidence, Selector& selector,
                                 Session& session);

/// The candidate with that class as its first target, even if nothing retrieved it.
Candidate aimedAt(const CatalogueClass& target, Candidate candidate, const HostRanking& ranking,
                  const Evidence& evidence, Session& session);

}  // namespace rehome
