#include "support/os/worker.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "support/error.h"
#include "support/os/streams.h"

namespace rehome {
namespace {

std::size_t inMebibytes(std::size_t pages) { return (pages * sysconf(_SC_PAGESIZE)) >> 20U; }

void becomeWorker(pid_t parent, bool yields) {
  constexpr int kNiceness = 10;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(2);
  std::signal(SIGTERM, SIG_DFL);
  // When the machine itself runs out of memory, the kernel then ends a worker and not the run.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  prctl(PR_SET_DUMPABLE, 0);  // A crash must leave no core file in the user's project.
  if (yields) setpriority(PRIO_PROCESS, 0, kNiceness);
}

[[noreturn]] void serve(int output,
                        const std::function<std::string(const Worker::SendLine&)>& work) {
  const auto send = [output](const std::string& bytes) {
    if (!writeAll(output, bytes)) _exit(2);
  };
  try {
    send(work([&](const std::string& line) { send(line + '\n'); }));
  } catch (const std::exception& failure) {
    send(failure.what());
    _exit(1);
  }
  _exit(0);
}

}  // namespace

std::size_t defaultMebibytes() {
  constexpr std::size_t kMost = 8192;
  static const std::size_t half = inMebibytes(sysconf(_SC_PHYS_PAGES)) / 2;
  return std::min(kMost, half);
}

Worker::Worker(const WorkerLimits& limits, const std::function<std::string(const SendLine&)>& work)
    : limits_(limits) {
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
  serve(writer.get(), work);
}

Worker::~Worker() { endWith(SIGKILL); }

void Worker::stop() { endWith(SIGTERM); }

void Worker::endWith(int signal) {
  if (process_ <= 0) return;
  kill(process_, signal);
  waitpid(std::exchange(process_, -1), nullptr, 0);
}

std::optional<JobResult> Worker::outcome(bool hasOutput) {
  if (hasOutput && !readAvailable(output(), bytes_)) return finish();
  const Clock::duration elapsed = Clock::now() - lastLook_;
  if (elapsed < kWorkerTick) return std::nullopt;
  lastLook_ += elapsed;
  // A long gap means that the whole command was suspended, and the job with it.
  age_ += std::min<Clock::duration>(elapsed, 10 * kWorkerTick);
  if (age_ > limits_.timeout) return JobResult{"", "ran out of time", Exceeded::Time};
  if (mebibytes() > limits_.mebibytes) return JobResult{"", "ran out of memory", Exceeded::Memory};
  return std::nullopt;
}

std::vector<std::string> Worker::takeLines() {
  std::vector<std::string> lines;
  for (std::size_t end = bytes_.find('\n'); end != std::string::npos; end = bytes_.find('\n')) {
    lines.push_back(bytes_.substr(0, end));
    bytes_.erase(0, end + 1);
  }
  return lines;
}

std::size_t Worker::mebibytes() const {
  std::size_t reserved = 0;
  std::size_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_)) >> reserved >> resident;
  return inMebibytes(resident);
}

JobResult Worker::finish() {
  int status = 0;
  waitpid(std::exchange(process_, -1), &status, 0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return {"", "was killed, perhaps for lack of memory"};
  if (WIFSIGNALED(status)) return {"", fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
  if (WEXITSTATUS(status) != 0) return {"", fmt::format("failed ({})", bytes_)};
  return {std::move(bytes_), ""};
}

}  // namespace rehome
