// What a ranker says about one host.
#pragma once

#include <vector>

#include "detect/move/move.h"

namespace rehome {

struct ListedTarget {
  const CatalogueClass* known = nullptr;
  double score = 0;
};

struct ListedMethod {
  const Candidate* candidate = nullptr;
  double score = 0;
  std::vector<ListedTarget> targets;
};

/// Higher scores are better. The order counts for nothing, unless a function says so.
using Listing = std::vector<ListedMethod>;

/// Sorts a list, best first, and keeps so many.
template <class Scored>
void keepBest(std::vector<Scored>& list, std::size_t count) {
  std::stable_sort(list.begin(), list.end(),
                   [](const Scored& a, const Scored& b) { return a.score > b.score; });
  list.resize(std::min(list.size(), count));
}

}  // namespace rehome
