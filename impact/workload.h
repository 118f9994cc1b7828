#pragma once

#include <optional>
#include <string>

#include "impact/energy_meter.h"

namespace rehome {

/// What one run of a workload took.
struct Sample {
  double seconds = 0;
  double cpuSeconds = 0;
  double peakBytes = 0;  ///< Of its largest process.
  double joules = 0;     ///< 0 without a meter.
};

struct Workload {
  std::string command;
  Path folder;
  std::string version;  ///< For messages.
};

struct WorkloadRun {
  Sample sample;       ///< The mean of the repetitions.
  std::string output;  ///< Of the last, with the folder's name taken out.
};

/// Its output goes to files beside the folder. Throws Error if it fails.
WorkloadRun runWorkload(const Workload& workload, std::size_t repetitions,
                        const EnergyMeter* meter);

/// The end of what a failed command wrote, to quote in an error.
std::string lastLinesOf(std::string_view output);

}  // namespace rehome
