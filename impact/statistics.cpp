#include "impact/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rehome {
namespace {

constexpr std::size_t kMostExact = 50;
constexpr std::size_t kMostExactWithTies = 13;
constexpr double kTail = 0.025;
constexpr double kTailInDeviations = 1.959963984540054;

/// The chance of each sum of those weights that a fair coin picks.
std::vector<double> chancesOfSums(const std::vector<std::size_t>& weights) {
  std::vector<double> chances{1};
  for (const std::size_t weight : weights) {
    chances.resize(chances.size() + weight);
    for (std::size_t sum = chances.size(); sum-- > 0;)
      chances[sum] = (chances[sum] + (sum >= weight ? chances[sum - weight] : 0)) / 2;
  }
  return chances;
}

/// How many of the sorted pairwise means lie outside the interval at each end.
std::size_t outsideInterval(std::size_t count) {
  const auto n = double(count);
  if (count > kMostExact) {
    const double deviation = std::sqrt(n * (n + 1) * ((2 * n) + 1) / 24);
    return std::size_t((n * (n + 1) / 4) - (kTailInDeviations * deviation));
  }
  std::vector<std::size_t> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 1);
  std::vector<double> chances = chancesOfSums(ranks);
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  const auto rejected = std::size_t(std::ranges::upper_bound(chances, kTail) - chances.begin());
  return std::max<std::size_t>(rejected, 1) - 1;
}

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

double signedRankP(std::span<const double> differences) {
  std::vector<double> sorted(differences.begin(), differences.end());
  std::erase(sorted, 0);
  if (sorted.empty()) return 1;
  const auto magnitude = [](double value) { return std::abs(value); };
  std::ranges::sort(sorted, {}, magnitude);
  // Doubled, so that a shared rank is a whole number too.
  std::vector<std::size_t> ranks;
  std::size_t positive = 0;
  bool isIrregular = sorted.size() < differences.size();
  for (const double value : sorted) {
    const auto tied = std::ranges::equal_range(sorted, magnitude(value), {}, magnitude);
    ranks.push_back(
        std::size_t((tied.begin() - sorted.begin()) + (tied.end() - sorted.begin()) + 1));
    positive += value > 0 ? ranks.back() : 0;
    isIrregular |= tied.size() > 1;
  }
  const std::size_t total = sorted.size() * (sorted.size() + 1);
  const std::size_t smaller = std::min(positive, total - positive);
  if (differences.size() <= (isIrregular ? kMostExactWithTies : kMostExact)) {
    const std::vector<double> chances = chancesOfSums(ranks);
    const auto end = chances.begin() + std::ptrdiff_t(smaller) + 1;
    return std::min(1.0, 2 * std::accumulate(chances.begin(), end, 0.0));
  }
  const double variance = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0) / 4;
  const double deviations = ((double(total) / 2) - double(smaller)) / std::sqrt(variance);
  return std::erfc(deviations / std::numbers::sqrt2);
}

Shift shiftOf(std::span<const double> differences) {
  std::vector<double> means;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    for (const double other : differences.subspan(i)) means.push_back((differences[i] + other) / 2);
  }
  std::sort(means.begin(), means.end());
  const std::size_t outside = outsideInterval(differences.size());
  return {median(means), means.at(outside), means.at(means.size() - 1 - outside)};
}

double cliffsDelta(std::span<const double> after, std::span<const double> before) {
  double balance = 0;
  for (const double one : after) {
    for (const double other : before) balance += int(one > other) - int(one < other);
  }
  return balance / double(after.size() * before.size());
}

std::vector<double> holmAdjusted(const std::vector<double>& pValues) {
  std::vector<std::size_t> order(pValues.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return pValues[index]; });
  std::vector<double> adjusted(pValues.size());
  double highest = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    highest = std::max(highest, double(order.size() - rank) * pValues[order[rank]]);
    adjusted[order[rank]] = std::min(highest, 1.0);
  }
  return adjusted;
}

}  // namespace rehome
