// Runs one workload on two built versions, in pairs, and says whether they differ.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "impact/statistics.h"
#include "impact/workload.h"

namespace rehome {

struct Experiment {
  std::string workload;              ///< With {size}, if there are sizes.
  std::vector<std::uint64_t> sizes;  ///< If there are none, it runs as it is.
  std::size_t pairs = 30;
  Path powercap = "/sys/class/powercap";

  /// One for each size.
  std::vector<std::string> commands() const;
};

enum class Direction : std::uint8_t { Unchanged, Increase, Decrease };
std::string_view nameOf(Direction verdict);

/// One quantity, after against before.
struct Contrast {
  double before = 0;  ///< Medians.
  double after = 0;
  Shift percent;
  double p = 1;
  double adjustedP = 1;
  double cliffsDelta = 0;
  Direction verdict = Direction::Unchanged;
};

struct WorkloadResult {
  std::optional<std::uint64_t> size;
  std::size_t repetitions = 1;
  std::vector<Sample> before;  ///< Pair by pair.
  std::vector<Sample> after;
  Contrast cost;  ///< Energy if it was measured, else CPU time.
  Contrast time;
  Contrast cpuTime;
  Contrast memory;
};

struct Measurement {
  bool hasEnergy = false;
  std::vector<WorkloadResult> workloads;
  std::optional<WorkloadResult> aggregate;  ///< One run of every size, if there are several.

  /// The workloads, and then the aggregate.
  std::vector<const WorkloadResult*> all() const;
  double Sample::* costField() const { return hasEnergy ? &Sample::joules : &Sample::cpuSeconds; }
  bool dependsOnSize() const;
  /// True if a verdict is an increase by more than that.
  bool risesAbove(double percent) const;
};

/// Throws Error if the workload fails.
Measurement conduct(const Experiment& experiment, const Path& before, const Path& after,
                    const Reporter& reporter);

/// Adds the aggregate and the contrasts to the workloads' samples.
void analyse(Measurement& measurement);

}  // namespace rehome
