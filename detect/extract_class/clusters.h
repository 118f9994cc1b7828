// Splits a graph into a cluster and the rest, so that few and weak ties are cut.
#pragma once

#include <vector>
#include "detect/extract_class/member_graph.h"

namespace rehome {

struct Cluster {
  std::vector<bool> holds;  ///< By node.
  /// The normalised cut: the share of its ties that leave it, plus the same share for the rest.
  double cut = 0;
};

/// Every cluster that merging the closest groups leads to, each improved by moving single nodes
/// across. They are distinct, and in no order.
std::vector<Cluster> clustersIn(const Affinities& affinities);

}  // namespace rehome
