#include "cli/servers/job_queue.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "support/collections.h"

namespace rehome {
namespace {

std::string runJob(const Job& job, const Worker::SendLine& send) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point lastSent;
  std::string lastTask;
  const Reporter reporter{
      .progress = [&](std::string_view task, std::size_t done, std::size_t total) {
        if (task == lastTask && Clock::now() - lastSent < kWorkerTick) return;
        lastSent = Clock::now();
        lastTask = task;
        send(compactJson(Json::array({task, done, total})));
      }};
  try {
    return compactJson({{"result", job.work(reporter)}});
  } catch (const Error& error) {
    return compactJson({{"error", error.what()}, {"remedy", error.remedy()}});
  }
}

void endJob(const Job& job, const JobResult& outcome) {
  if (!outcome.failure.empty()) {
    return job.onError({"rehome " + outcome.failure,
                        outcome.exceeded == Exceeded::Nothing
                            ? "This is a fault in rehome. Please report it."
                            : "What it has parsed is kept, so try again, or ask about less code."});
  }
  const Json ending = Json::parse(outcome.bytes);
  if (ending.contains("result")) return job.onResult(ending["result"]);
  job.onError({ending["error"].get<std::string>(), ending["remedy"]});
}

}  // namespace

std::string Progress::message() const {
  return total > 1 ? fmt::format("{}: {} of {}", task, done, total) : task;
}

void JobQueue::cancel(const std::string& key) {
  cancelIf([&](const Job& job) { return contains(job.keys, key); });
}

void JobQueue::cancelAll() {
  cancelIf([](const Job&) { return true; });
}

void JobQueue::cancelIf(const std::function<bool(const Job&)>& isMeant) {
  std::deque<Job> cancelled;
  if (running_ && isMeant(*running_)) {
    std::exchange(worker_, nullptr)->stop();
    cancelled.push_back(std::move(*running_));
    running_.reset();
  }
  for (Job& job : std::exchange(waiting_, {}))
    (isMeant(job) ? cancelled : waiting_).push_back(std::move(job));
  for (const Job& job : cancelled) job.onCancel();
}

void JobQueue::startNext() {
  while (!running_ && !waiting_.empty()) {
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    const WorkerLimits limits{.timeout = job.timeLimit.value_or(std::chrono::years(1))};
    try {
      worker_ = std::make_unique<Worker>(
          limits, [&](const Worker::SendLine& send) { return runJob(job, send); });
      running_ = std::move(job);
    } catch (const Error& error) {
      job.onError(error);
    }
  }
}

void JobQueue::attend(bool hasOutput) {
  if (!running_) return;
  const auto outcome = worker_->outcome(hasOutput);
  if (outcome) {
    const Job job = std::move(*running_);
    running_.reset();
    std::exchange(worker_, nullptr)->stop();
    return endJob(job, *outcome);
  }
  for (const std::string& line : worker_->takeLines()) {
    // The message of a job that failed may have several lines.
    const Json step = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (step.is_array()) running_->onProgress({step.at(0), step.at(1), step.at(2)});
  }
}

}  // namespace rehome
