// A server does its real work in forked processes, one for each job. So it answers while a job
// runs, outlives a crash, cancels by ending the process, and holds no memory of earlier jobs.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/formats/json_output.h"
#include "support/error.h"
#include "support/os/worker.h"
#include "support/reporter.h"

namespace rehome {

struct Progress {
  std::string task;
  std::size_t done = 0;
  std::size_t total = 0;

  /// Such as "Parsing: 3 of 20".
  std::string message() const;
};

struct Job {
  std::vector<std::string> keys;  ///< Each cancels it.
  /// Runs in the job's process, on a copy of the server as it is when the job starts. Only
  /// `progress` of the reporter is set. Throws Error.
  std::function<Json(const Reporter&)> work;
  std::optional<std::chrono::milliseconds> timeLimit;

  // These run in the server. Exactly one of the last three ends a job.
  std::function<void(const Progress&)> onProgress = [](const Progress&) {};
  std::function<void(const Json&)> onResult;
  std::function<void(const Error&)> onError;
  std::function<void()> onCancel = [] {};
};

/// Runs its jobs one after another.
class JobQueue {
 public:
  void add(Job job) { waiting_.push_back(std::move(job)); }
  void cancel(const std::string& key);
  void cancelAll();
  bool isIdle() const { return !running_ && waiting_.empty(); }

  // For the server's loop.
  void startNext();
  /// What to wait on; negative while no job runs.
  int output() const { return worker_ ? worker_->output() : -1; }
  void attend(bool hasOutput);

 private:
  void cancelIf(const std::function<bool(const Job&)>& isMeant);

  std::deque<Job> waiting_;
  std::optional<Job> running_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace rehome
