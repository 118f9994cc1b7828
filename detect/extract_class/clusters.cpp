#include "detect/extract_class/clusters.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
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
std::vector<bool> improved(std::vector<bool> holds, const Affinities& affinities) {
  constexpr int kMostRounds = 5;
  for (int round = 0, changed = 1; round < kMostRounds && std::exchange(changed, 0) > 0; ++round) {
    for (std::size_t i = 0; i < holds.size(); ++i) {
      std::array<double, 2> pull{};
      std::array<double, 2> size{};
      for (std::size_t j = 0; j < holds.size(); ++j) {
        pull.at(std::size_t(holds[j])) += affinities[i][j];
        size.at(std::size_t(holds[j])) += double(i != j);
      }
      if (std::min(size[0], size[1]) < 2 || pull[0] + pull[1] == 0) continue;
      const bool belongs = pull[1] / std::sqrt(size[1]) > pull[0] / std::sqrt(size[0]);
      changed += int(holds[i] != belongs);
      holds[i] = belongs;
    }
  }
  return holds;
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
