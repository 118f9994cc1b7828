#include "impact/statistics.h"

#include <doctest/doctest.h>

#include <fstream>

#include "impact/experiment.h"

namespace rehome {
namespace {

struct Reference {
  double p = 0;
  double delta = 0;
  std::vector<double> before;
  std::vector<double> after;

  std::vector<double> differences(double less = 0) const {
    std::vector<double> values(before.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = after[i] - before[i] - less;
    return values;
  }
};

std::vector<Reference> scipyReferences() {
  std::ifstream file(REHOME_SOURCE_DIR "/tests/impact/scipy_reference.txt");
  file.ignore(200, '\n');
  std::vector<Reference> references;
  for (std::size_t pairs = 0; file >> pairs;) {
    Reference& one = references.emplace_back();
    file >> one.p >> one.delta;
    for (auto* values : {&one.before, &one.after}) {
      values->resize(pairs);
      for (double& value : *values) file >> value;
    }
  }
  REQUIRE(references.size() > 30);
  return references;
}

TEST_CASE("p and delta are SciPy's, with ties and zeros too") {
  for (const Reference& one : scipyReferences()) {
    INFO(one.before.size(), " pairs");
    CHECK(signedRankP(one.differences()) / one.p == doctest::Approx(1).epsilon(1e-9));
    CHECK(cliffsDelta(one.after, one.before) == doctest::Approx(one.delta));
  }
  CHECK(signedRankP(std::vector<double>(30, 0)) == 1);
}

TEST_CASE("the interval holds just the shifts that the test does not reject") {
  for (const Reference& one : scipyReferences()) {
    const bool hasTies = *std::ranges::max_element(one.before) < 10;
    if (hasTies || one.before.size() < 6) continue;
    INFO(one.before.size(), " pairs");
    const Shift shift = shiftOf(one.differences());
    CHECK(signedRankP(one.differences(shift.low - 0.1)) < 0.05);
    CHECK(signedRankP(one.differences(shift.low + 0.1)) > 0.05);
    CHECK(signedRankP(one.differences(shift.high - 0.1)) > 0.05);
    CHECK(signedRankP(one.differences(shift.high + 0.1)) < 0.05);
  }
  // The pairwise means are 1, 1.5, 2, 5, 5.5 and 9.
  CHECK(shiftOf(std::vector<double>{1, 2, 9}).estimate == 3.5);
}

TEST_CASE("Holm's correction multiplies by the tests that are left, and never falls") {
  CHECK(holmAdjusted({0.375, 0.0625, 0.078125, 0.75}) == std::vector{0.75, 0.25, 0.25, 0.75});
}

WorkloadResult pairsWith(double seconds, double percent, int reversed = 0) {
  WorkloadResult result;
  for (int pair = 0; pair < 12; ++pair) {
    const double change = (pair < reversed ? -percent : percent) * (1 + (pair / 100.0)) / 100;
    result.before.push_back({.cpuSeconds = seconds});
    result.after.push_back({.cpuSeconds = seconds * (1 + change)});
  }
  return result;
}

TEST_CASE("each size has its verdict, and the largest sways the aggregate") {
  Measurement measurement{.workloads = {pairsWith(1, -20), pairsWith(100, 10)}};
  analyse(measurement);
  CHECK(measurement.workloads[0].cost.verdict == Direction::Decrease);
  CHECK(measurement.workloads[1].cost.percent.estimate == doctest::Approx(10.55));
  CHECK(measurement.aggregate->cost.verdict == Direction::Increase);
  CHECK(measurement.aggregate->memory.verdict == Direction::Unchanged);
  CHECK(measurement.dependsOnSize());
  CHECK(measurement.risesAbove(10));
  CHECK_FALSE(measurement.risesAbove(11));
}

TEST_CASE("what is significant alone need not be among several sizes") {
  Measurement alone{.workloads = {pairsWith(1, 10, 4)}};
  Measurement several{.workloads = {pairsWith(1, 10, 4), pairsWith(1, 0), pairsWith(1, 0)}};
  analyse(alone);
  analyse(several);
  CHECK(alone.risesAbove(0));
  CHECK_FALSE(alone.aggregate);
  CHECK_FALSE(several.risesAbove(0));
}

}  // namespace
}  // namespace rehome
