#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

/// The processor's RAPL counters, as Linux shows them. They count every process on the machine.
class EnergyMeter {
 public:
  /// The packages and their memory. Nothing if there is none, and after a warning if one cannot
  /// be read.
  static std::optional<EnergyMeter> open(const Path& powercap, const Reporter& reporter);

  /// Reads the counters at every interval, which must be far below the minutes that one takes to
  /// wrap around. Nothing if a counter wrapped around without telling its range.
  std::optional<double> joulesDuring(
      const std::function<void()>& work,
      std::chrono::milliseconds interval = std::chrono::seconds(1)) const;

 private:
  struct Zone {
    Path counter;
    std::uint64_t range = 0;
  };

  std::vector<Zone> zones_;
};

}  // namespace rehome
