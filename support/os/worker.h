// One job in a forked process, for a caller that waits on other things too. `runInWorkers` is the
// simpler way to run many.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"
#include "support/os/workers.h"

namespace rehome {

/// How often a worker's limits should be looked at.
constexpr std::chrono::milliseconds kWorkerTick(100);

class Worker {
 public:
  /// Passes a line to the parent at once, ahead of the job's result.
  using SendLine = std::function<void(const std::string&)>;

  /// Throws Error.
  Worker(const WorkerLimits& limits, const std::function<std::string(const SendLine&)>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// To wait on.
  int output() const { return output_.get(); }
  /// Nothing while the job runs within its limits.
  std::optional<JobResult> outcome(bool hasOutput);
  /// Those that have arrived. It suits only a job whose result holds no line feed.
  std::vector<std::string> takeLines();
  /// Ends the job, but unlike the destructor lets it finish a write to the project.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t mebibytes() const;
  JobResult finish();
  void endWith(int signal);

  WorkerLimits limits_;
  pid_t process_ = -1;
  Descriptor output_;
  Clock::time_point lastLook_ = Clock::now();
  Clock::duration age_{};
  std::string bytes_;
};

}  // namespace rehome
