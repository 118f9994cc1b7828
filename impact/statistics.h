// Paired comparisons that assume no distribution, since run times have long tails.
#pragma once

#include <span>
#include <vector>

namespace rehome {

double median(std::vector<double> values);

/// Wilcoxon's two-sided signed-rank test, as SciPy 1.17 does it by default. Zeros are dropped and
/// ties share their ranks. It is exact up to 50 differences, or up to 13 with a tie or a zero.
double signedRankP(std::span<const double> differences);

struct Shift {
  double estimate = 0;
  double low = 0;
  double high = 0;
};

/// The Hodges-Lehmann estimate, with the 95% interval that belongs to the signed-rank test. Fewer
/// than six differences allow no such interval, and give their whole range.
Shift shiftOf(std::span<const double> differences);

/// How much more often a value of `after` is above one of `before` than below it, from -1 to 1.
double cliffsDelta(std::span<const double> after, std::span<const double> before);

/// Holm's correction for making several tests, in the order given.
std::vector<double> holmAdjusted(const std::vector<double>& pValues);

}  // namespace rehome
