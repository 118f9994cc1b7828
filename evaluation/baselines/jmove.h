#pragma once

#include <unordered_map>
#include <vector>

#include "evaluation/baselines/listing.h"

namespace rehome {

/// The JMove baseline. It compares a method with every method of the project, so it takes the types
/// that each depends on from the catalogue and not from parses.
class JMove {
 public:
  explicit JMove(const Catalogue& catalogue);

  Listing rank(const std::vector<Candidate>& candidates, const Evidence& evidence) const;

 private:
  using Scores = std::unordered_map<const CatalogueClass*, double>;

  /// Each class's mean similarity, where it is above 0. Null stands for the function's own file.
  Scores scoresFor(const CatalogueFunction& method) const;

  std::unordered_map<const CatalogueFunction*, std::vector<std::string_view>> dependencies_;
  std::unordered_map<std::string_view, std::vector<const CatalogueFunction*>> dependants_;
};

}  // namespace rehome
