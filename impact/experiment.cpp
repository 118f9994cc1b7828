#include "impact/experiment.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "support/collections.h"
#include "support/hash.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr double kSignificance = 0.05;
constexpr double kNegligibleDelta = 0.147;  // The customary bound for Cliff's delta.
// An energy counter ticks about once a millisecond.
constexpr double kShortestSeconds = 0.05;
constexpr std::chrono::milliseconds kCoolingPause(100);

/// One size's workload in both versions.
class PairedWorkload {
 public:
  PairedWorkload(const std::string& command, const Path& before, const Path& after)
      : sides_{
            {{{command, before, "the version before"}}, {{command, after, "the version after"}}}} {}

  /// The first run fills the caches; the second tells how often to repeat it for one sample.
  std::size_t warmUp() {
    std::size_t repetitions = 1;
    for (Side& side : sides_) {
      double seconds = run(side, 1, nullptr).seconds;
      if (seconds < 4 * kShortestSeconds) seconds = run(side, 1, nullptr).seconds;
      repetitions = std::max(repetitions, std::size_t(std::ceil(kShortestSeconds / seconds)));
    }
    return repetitions;
  }

  void addPair(bool afterFirst, const EnergyMeter* meter, WorkloadResult& result) {
    for (const bool isAfter : {afterFirst, !afterFirst}) {
      if (meter != nullptr) sleepFor(kCoolingPause);
      (isAfter ? result.after : result.before)
          .push_back(run(sides_.at(std::size_t(isAfter)), result.repetitions, meter));
    }
  }

  void reportOutputs(const Reporter& reporter) const {
    const std::string& command = sides_[0].workload.command;
    if (sides_[0].outputs == sides_[1].outputs) return;
    reporter.warn(sides_[0].outputs.size() > 1
                      ? fmt::format("the output of `{}` differs from run to run, so it does not "
                                    "show whether both versions do the same work",
                                    command)
                      : fmt::format("the output of `{}` differs between the two versions, so they "
                                    "may not do the same work",
                                    command));
  }

 private:
  struct Side {
    Workload workload;
    std::vector<Hash> outputs;
  };

  static Sample run(Side& side, std::size_t repetitions, const EnergyMeter* meter) {
    const WorkloadRun run = runWorkload(side.workload, repetitions, meter);
    side.outputs.push_back(hashOf(run.output));
    sortUnique(side.outputs);
    return run.sample;
  }

  std::array<Side, 2> sides_;
};

Contrast contrastOf(const WorkloadResult& result, double Sample::* field) {
  std::vector<double> before;
  std::vector<double> after;
  std::vector<double> differences;
  for (std::size_t pair = 0; pair < result.before.size(); ++pair) {
    before.push_back(result.before[pair].*field);
    after.push_back(result.after[pair].*field);
    differences.push_back(after.back() - before.back());
  }
  const Shift shift = shiftOf(differences);
  const double base = median(before);
  const double scale = base > 0 ? 100 / base : 0;
  return {.before = base,
          .after = median(after),
          .percent = {shift.estimate * scale, shift.low * scale, shift.high * scale},
          .p = signedRankP(differences),
          .cliffsDelta = cliffsDelta(after, before)};
}

void judge(const std::vector<WorkloadResult*>& results, double Sample::* field,
           Contrast WorkloadResult::* contrast) {
  std::vector<double> pValues;
  pValues.reserve(results.size());
  for (WorkloadResult* result : results)
    pValues.push_back((result->*contrast = contrastOf(*result, field)).p);
  const std::vector<double> adjusted = holmAdjusted(pValues);
  for (std::size_t i = 0; i < results.size(); ++i) {
    Contrast& one = results[i]->*contrast;
    one.adjustedP = adjusted[i];
    const bool rises = one.percent.estimate > 0;
    if (one.adjustedP < kSignificance && (rises ? 1 : -1) * one.cliffsDelta >= kNegligibleDelta)
      one.verdict = rises ? Direction::Increase : Direction::Decrease;
  }
}

void addTo(std::vector<Sample>& sums, const std::vector<Sample>& samples) {
  sums.resize(samples.size());
  for (std::size_t pair = 0; pair < samples.size(); ++pair) {
    for (const auto field : {&Sample::seconds, &Sample::cpuSeconds, &Sample::joules})
      sums[pair].*field += samples[pair].*field;
    sums[pair].peakBytes = std::max(sums[pair].peakBytes, samples[pair].peakBytes);
  }
}

}  // namespace

std::vector<std::string> Experiment::commands() const {
  std::vector<std::string> all;
  all.reserve(sizes.size());
  for (const std::uint64_t size : sizes)
    all.push_back(replaceAll(workload, "{size}", std::to_string(size)));
  return sizes.empty() ? std::vector{workload} : all;
}

std::string_view nameOf(Direction verdict) {
  constexpr std::array<std::string_view, 3> kNames{"unchanged", "increase", "decrease"};
  return kNames.at(std::size_t(verdict));
}

std::vector<const WorkloadResult*> Measurement::all() const {
  std::vector<const WorkloadResult*> results;
  results.reserve(workloads.size() + 1);
  for (const WorkloadResult& result : workloads) results.push_back(&result);
  if (aggregate) results.push_back(&*aggregate);
  return results;
}

bool Measurement::dependsOnSize() const {
  return anyOf(workloads, [&](const WorkloadResult& one) {
    return one.cost.verdict != workloads.front().cost.verdict;
  });
}

bool Measurement::risesAbove(double percent) const {
  return anyOf(all(), [&](const WorkloadResult* one) {
    return one->cost.verdict == Direction::Increase && one->cost.percent.estimate > percent;
  });
}

Measurement conduct(const Experiment& experiment, const Path& before, const Path& after,
                    const Reporter& reporter) {
  const auto meter = EnergyMeter::open(experiment.powercap, reporter);
  const std::vector<std::string> commands = experiment.commands();
  Measurement measurement{meter.has_value(), std::vector<WorkloadResult>(commands.size())};
  std::vector<PairedWorkload> workloads;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    reporter.progress("Warming up", i, commands.size());
    WorkloadResult& result = measurement.workloads[i];
    if (!experiment.sizes.empty()) result.size = experiment.sizes[i];
    result.repetitions = workloads.emplace_back(commands[i], before, after).warmUp();
  }

  // The sizes take turns too, so that a slow minute of the machine's hits them all alike.
  std::mt19937 random(std::random_device{}());
  std::vector<std::size_t> order(commands.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t pair = 0; pair < experiment.pairs; ++pair) {
    reporter.progress("Measuring", pair, experiment.pairs);
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t i : order)
      workloads[i].addPair(random() % 2 == 0, meter ? &*meter : nullptr, measurement.workloads[i]);
  }
  reporter.progress("Measuring", experiment.pairs, experiment.pairs);
  for (const PairedWorkload& workload : workloads) workload.reportOutputs(reporter);

  const auto stoodStill = [](const WorkloadResult& result) {
    return contrastOf(result, &Sample::joules).before == 0;
  };
  if (meter && anyOf(measurement.workloads, stoodStill)) {
    reporter.warn("the energy counters do not advance, so CPU time is reported instead");
    measurement.hasEnergy = false;
  }
  analyse(measurement);
  const double least = double(measurement.all().size()) * std::pow(2, 1 - double(experiment.pairs));
  if (least >= kSignificance)
    reporter.warn(counted(experiment.pairs, "pair") + " can show no change at all. Raise --runs.");
  return measurement;
}

void analyse(Measurement& measurement) {
  std::vector<WorkloadResult*> results;
  WorkloadResult sums;
  for (WorkloadResult& result : measurement.workloads) {
    results.push_back(&result);
    addTo(sums.before, result.before);
    addTo(sums.after, result.after);
  }
  if (results.size() > 1) results.push_back(&measurement.aggregate.emplace(std::move(sums)));
  judge(results, measurement.costField(), &WorkloadResult::cost);
  judge(results, &Sample::seconds, &WorkloadResult::time);
  judge(results, &Sample::cpuSeconds, &WorkloadResult::cpuTime);
  judge(results, &Sample::peakBytes, &WorkloadResult::memory);
}

}  // namespace rehome
