#include "support/os/workers.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <optional>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/os/files.h"
#include "support/os/interruption.h"

namespace rehome {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(100);

std::size_t inMebibytes(std::size_t pages) { return (pages * sysconf(_SC_PAGESIZE)) >> 20U; }

void becomeWorker(pid_t parent, bool yields) {
  constexpr int kNiceness = 10;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(2);
  // When the machine itself runs out of memory, the kernel then ends a worker and not the run.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  prctl(PR_SET_DUMPABLE, 0);  // A crash must leave no core file in the user's project.
  if (yields) setpriority(PRIO_PROCESS, 0, kNiceness);
}

[[noreturn]] void serve(int output, const std::function<std::string()>& work) {
  std::string bytes;
  int status = 0;
  try {
    bytes = work();
  } catch (const std::exception& failure) {
    bytes = failure.what();
    status = 1;
  }
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = write(output, rest.data(), rest.size());
    if (written < 0) _exit(2);
    rest.remove_prefix(written);
  }
  _exit(status);
}

class Worker {
 public:
  Worker(std::size_t job, const WorkerLimits& limits,
         const std::function<std::string(std::size_t)>& work)
      : job_(job), limits_(limits) {
    std::array<int, 2> ends{-1, -1};
    const pid_t parent = getpid();
    if (pipe2(ends.data(), O_CLOEXEC) == 0) process_ = fork();
    output_ = Descriptor(ends[0]);
    const Descriptor writer(ends[1]);
    if (process_ < 0) {
      throw Error(fmt::format("cannot start a worker: {}", std::strerror(errno)),
                  "Use fewer jobs (-j), or raise the limits on processes and open files.");
    }
    if (process_ != 0) return;
    becomeWorker(parent, limits.yields);
    serve(writer.get(), [&] { return work(job); });
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (process_ <= 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }

  std::size_t job() const { return job_; }
  int output() const { return output_.get(); }

  /// Nothing while the job runs within its limits.
  std::optional<JobResult> outcome(bool hasOutput) {
    if (hasOutput) return readSome() ? std::nullopt : std::optional(finish());
    const Clock::duration elapsed = Clock::now() - lastLook_;
    if (elapsed < kTick) return std::nullopt;
    lastLook_ += elapsed;
    // A long gap means that the whole command was suspended, and the job with it.
    age_ += std::min<Clock::duration>(elapsed, 10 * kTick);
    if (age_ > limits_.timeout) return JobResult{"", "ran out of time", Exceeded::Time};
    if (mebibytes() > limits_.mebibytes)
      return JobResult{"", "ran out of memory", Exceeded::Memory};
    return std::nullopt;
  }

 private:
  std::size_t mebibytes() const {
    std::size_t reserved = 0;
    std::size_t resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process_)) >> reserved >> resident;
    return inMebibytes(resident);
  }

  /// False once the worker has closed its output.
  bool readSome() {
    std::array<char, 65536> buffer{};
    const ssize_t got = read(output(), buffer.data(), buffer.size());
    if (got > 0) bytes_.append(buffer.data(), got);
    return got > 0;
  }

  JobResult finish() {
    int status = 0;
    waitpid(std::exchange(process_, -1), &status, 0);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
      return {"", "was killed, perhaps for lack of memory"};
    if (WIFSIGNALED(status)) return {"", fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
    if (WEXITSTATUS(status) != 0) return {"", fmt::format("failed ({})", bytes_)};
    return {std::move(bytes_), ""};
  }

  std::size_t job_;
  const WorkerLimits& limits_;
  pid_t process_ = -1;
  Descriptor output_;
  Clock::time_point lastLook_ = Clock::now();
  Clock::duration age_{};
  std::string bytes_;
};

}  // namespace

std::size_t defaultMebibytes() {
  constexpr std::size_t kMost = 8192;
  static const std::size_t half = inMebibytes(sysconf(_SC_PHYS_PAGES)) / 2;
  return std::min(kMost, half);
}

void runInWorkers(std::size_t count, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& work,
                  const std::function<void(std::size_t, JobResult)>& done) {
  std::list<Worker> workers;
  for (std::size_t next = 0; next < count || !workers.empty();) {
    while (next < count && workers.size() < std::max(1U, limits.processes)) {
      workers.emplace_back(next++, limits, work);
    }
    std::vector<pollfd> outputs;
    outputs.reserve(workers.size());
    for (const Worker& worker : workers) outputs.push_back({worker.output(), POLLIN, 0});
    poll(outputs.data(), outputs.size(), int(kTick.count()));
    throwIfInterrupted();
    auto worker = workers.begin();
    for (const pollfd& output : outputs) {
      const std::size_t job = worker->job();
      auto outcome = worker->outcome(output.revents != 0);
      worker = outcome ? workers.erase(worker) : std::next(worker);
      if (outcome) done(job, std::move(*outcome));
    }
  }
}

}  // namespace rehome
