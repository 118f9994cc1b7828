#include "detect/extract_class/clusters.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kSmallestCluster = 3;
/// Improving a cluster takes time in the square of the nodes, so only the last merges get it.
constexpr std::size_t kMostClusters = 40;

/// Average linkage, by following chains of nearest neighbours.
std::vector<std::vector<std::size_t>> mergedGroups(Affinities closeness) {
  std::map<std::size_t, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < closeness.size(); ++i) groups[i] = {i};
  std::vector<std::pair<float, std::vector<std::size_t>>> found;
  for (std::vector<std::size_t> chain; groups.size() > 1;) {
    if (chain.empty()) chain.push_back(groups.begin()->first);
    const std::size_t last = chain.back();
    std::optional<std::size_t> nearest;
    if (chain.size() > 1) nearest = chain[chain.size() - 2];
    for (const auto& [other, nodes] : groups) {
      if (other != last && (!nearest || closeness[last][other] > closeness[last][*nearest]))
        nearest = other;
    }
    if (chain.size() == 1 || nearest != chain[chain.size() - 2]) {
      chain.push_back(*nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    for (const std::size_t part : {last, *nearest}) {
      if (groups[part].size() >= kSmallestCluster)
        found.emplace_back(closeness[last][*nearest], groups[part]);
    }
    const float share =
        float(groups[last].size()) / float(groups[last].size() + groups[*nearest].size());
    for (const auto& [other, nodes] : groups)
      closeness[other][last] = closeness[last][other] =
          std::lerp(closeness[*nearest][other], closeness[last][other], share);
    append(groups[last], groups[*nearest]);
    groups.erase(*nearest);
  }
  std::ranges::stable_sort(found, {}, [](const auto& one) { return one.first; });
  keepFirst(found, kMostClusters);
  std::vector<std::vector<std::size_t>> loosest;
  append(loosest, std::views::values(found));
  return loosest;
}

/// Moves each node to the side to which it is closer on average, until none is.
std::vector<bool> improved(const std::vector<bool>& start, const Affinities& affinities) {
  constexpr int kMostRounds = 5;
  // 1 for a node inside, so that the inner loop has no branch.
  std::vector<double> holds(start.begin(), start.end());
  double size = std::reduce(holds.begin(), holds.end());
  for (int round = 0, changed = 1; round < kMostRounds && std::exchange(changed, 0) > 0; ++round) {
    for (std::size_t i = 0; i < holds.size(); ++i) {
      const double inside = size - holds[i];
      const double outside = double(holds.size() - 1) - inside;
      if (std::min(inside, outside) < 2) continue;
      const std::vector<float>& ties = affinities[i];
      double inwards = 0;
      double outwards = 0;
      for (std::size_t j = 0; j < holds.size(); ++j) {
        inwards += ties[j] * holds[j];
        outwards += ties[j] * (1 - holds[j]);
      }
      if (inwards + outwards == 0) continue;
      const auto belongs = double(inwards / std::sqrt(inside) > outwards / std::sqrt(outside));
      changed += int(holds[i] != belongs);
      size += belongs - std::exchange(holds[i], belongs);
    }
  }
  return {holds.begin(), holds.end()};
}

double cutOf(const std::vector<bool>& holds, const Affinities& affinities) {
  double crossing = 0;
  std::array<double, 2> volume{};
  for (std::size_t i = 0; i < holds.size(); ++i) {
    for (std::size_t j = 0; j < holds.size(); ++j) {
      volume.at(std::size_t(holds[i])) += affinities[i][j];
      crossing += holds[i] && !holds[j] ? affinities[i][j] : 0;
    }
  }
  return std::min(volume[0], volume[1]) > 0 ? (crossing / volume[0]) + (crossing / volume[1]) : 2;
}

}  // namespace

std::vector<Cluster> clustersIn(const Affinities& affinities) {
  std::set<std::vector<bool>> distinct;
  for (const std::vector<std::size_t>& group : mergedGroups(affinities)) {
    std::vector<bool> holds(affinities.size());
    for (const std::size_t node : group) holds[node] = true;
    distinct.insert(improved(holds, affinities));
  }
  std::vector<Cluster> clusters;
  clusters.reserve(distinct.size());
  for (const std::vector<bool>& holds : distinct)
    clusters.push_back({holds, cutOf(holds, affinities)});
  return clusters;
}

}  // namespace rehome
