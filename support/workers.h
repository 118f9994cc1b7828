#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace rehome {

struct WorkerLimits {
  unsigned processes = 1;
  std::chrono::milliseconds timeout = std::chrono::minutes(5);  ///< For one job.
};

struct JobResult {
  std::string bytes;
  std::string failure;  ///< Such as "crashed (Segmentation fault)"; empty after success.
  bool timedOut = false;
};

/// Runs work(0) to work(count - 1), each in a forked process, so that a crash or a hang costs one
/// job and memory goes back to the system. `done` runs here, in the order in which the jobs end.
/// Throws Interrupted.
void runInWorkers(std::size_t count, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& work,
                  const std::function<void(std::size_t, JobResult)>& done);

}  // namespace rehome
