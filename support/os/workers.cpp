#include "support/os/workers.h"

#include <algorithm>
#include <map>
#include <vector>

#include "support/os/interruption.h"
#include "support/os/streams.h"
#include "support/os/worker.h"

namespace rehome {

void runInWorkers(std::size_t count, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& work,
                  const std::function<void(std::size_t, JobResult)>& done) {
  std::map<std::size_t, Worker> workers;
  for (std::size_t next = 0; next < count || !workers.empty();) {
    for (; next < count && workers.size() < std::max(1U, limits.processes); ++next)
      workers.try_emplace(next, limits, [&](const Worker::SendLine&) { return work(next); });
    std::vector<int> outputs;
    outputs.reserve(workers.size());
    for (const auto& [job, worker] : workers) outputs.push_back(worker.output());
    const std::vector<bool> ready = waitForInput(outputs, kWorkerTick);
    throwIfInterrupted();
    auto worker = workers.begin();
    for (const bool hasOutput : ready) {
      const std::size_t job = worker->first;
      auto outcome = worker->second.outcome(hasOutput);
      worker = outcome ? workers.erase(worker) : std::next(worker);
      if (outcome) done(job, std::move(*outcome));
    }
  }
}

}  // namespace rehome
