#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace rehome {

/// 8 GiB, or half of this machine's memory if that is less.
std::size_t defaultMebibytes();

struct WorkerLimits {
  unsigned processes = 1;
  std::chrono::milliseconds timeout = std::chrono::minutes(2);  ///< For one job.
  std::size_t mebibytes = defaultMebibytes();                   ///< Resident, for one job.
  bool yields = false;  ///< The cores go to other programs first.
};

enum class Exceeded : std::uint8_t { Nothing, Time, Memory };

struct JobResult {
  std::string bytes;
  std::string failure;  ///< Such as "crashed (Segmentation fault)"; empty after success.
  Exceeded exceeded = Exceeded::Nothing;
};

/// Runs work(0) to work(count - 1), each in a forked process, so that a crash, a hang or a lack of
/// memory costs one job. `done` runs here, in the order in which the jobs end. Throws Interrupted.
void runInWorkers(std::size_t count, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& work,
                  const std::function<void(std::size_t, JobResult)>& done);

}  // namespace rehome
