#include "support/workers.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <list>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/interruption.h"

namespace rehome {
namespace {

using Clock = std::chrono::steady_clock;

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
  Worker(std::size_t job, const std::function<std::string(std::size_t)>& work) : job_(job) {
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
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(2);
    prctl(PR_SET_DUMPABLE, 0);  // A crash must leave no core file in the user's project.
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
  Clock::duration age() const { return Clock::now() - started_; }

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
    if (WIFSIGNALED(status)) return {"", fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
    if (WEXITSTATUS(status) != 0) return {"", fmt::format("failed ({})", bytes_)};
    return {std::move(bytes_), ""};
  }

 private:
  std::size_t job_;
  pid_t process_ = -1;
  Descriptor output_;
  Clock::time_point started_ = Clock::now();
  std::string bytes_;
};

}  // namespace

void runInWorkers(std::size_t count, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& work,
                  const std::function<void(std::size_t, JobResult)>& done) {
  constexpr int kTickMilliseconds = 100;
  std::list<Worker> workers;
  for (std::size_t next = 0; next < count || !workers.empty();) {
    while (next < count && workers.size() < std::max(1U, limits.processes)) {
      workers.emplace_back(next++, work);
    }
    std::vector<pollfd> outputs;
    outputs.reserve(workers.size());
    for (const Worker& worker : workers) outputs.push_back({worker.output(), POLLIN, 0});
    poll(outputs.data(), outputs.size(), kTickMilliseconds);
    throwIfInterrupted();
    auto worker = workers.begin();
    for (const pollfd& output : outputs) {
      const bool ended = output.revents != 0 && !worker->readSome();
      const bool hangs = output.revents == 0 && worker->age() > limits.timeout;
      if (ended) done(worker->job(), worker->finish());
      if (hangs) done(worker->job(), {"", "ran out of time", true});
      worker = ended || hangs ? workers.erase(worker) : std::next(worker);
    }
  }
}

}  // namespace rehome
