#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>

#include "support/os/subprocess.h"
#include "support/os/workers.h"
#include "support/text.h"
#include "tests/harness/scoped_variable.h"

namespace rehome {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a job that dies, throws or hangs costs only itself") {
  std::map<std::size_t, JobResult> results;
  const auto work = [](std::size_t job) -> std::string {
    if (job == 0) raise(SIGKILL);
    if (job == 1) throw std::runtime_error("no luck");
    if (job == 2) pause();
    return std::string(std::size_t{1} << 20, 'x');
  };
  runInWorkers(4, {2, 2s}, work,
               [&](std::size_t job, JobResult result) { results[job] = std::move(result); });
  CHECK(results[0].failure == "was killed, perhaps for lack of memory");
  CHECK(results[1].failure == "failed (no luck)");
  CHECK(results[2].failure == "ran out of time");
  CHECK(results[3].bytes.size() == 1 << 20);
}

TEST_CASE("a command gets its input, and gives both streams and its status") {
  const CommandResult result =
      run({.words = inShell("cat; echo oops >&2; exit 4"), .input = "hello"});
  CHECK(result.out == "hello");
  CHECK(result.err == "oops\n");
  CHECK(result.status == 4);
}

TEST_CASE("a command that stalls is ended with all that it started") {
  const CommandResult result = run({.words = inShell("sleep 600 & echo $!; wait"), .timeout = 1s});
  CHECK(result.timedOut);
  const Path status = Path("/proc") / trim(result.out) / "stat";
  const auto isRunning = [&] {
    return hasSubstring(run({.words = {"cat", status}}).out, "(sleep) S");
  };
  for (int tries = 0; tries < 100 && isRunning(); ++tries) usleep(20'000);
  CHECK_FALSE(isRunning());
}

TEST_CASE(
    "a killed process's scratch folder is removed by the next one, and a living one's is not") {
  const TemporaryFolder living;
  const ScopedVariable inside("TMPDIR", living.path());
  const TemporaryFolder inUse;
  runInWorkers(
      1, {},
      [](std::size_t) {
        const TemporaryFolder abandoned;
        return std::to_string(raise(SIGKILL));
      },
      [](std::size_t, const JobResult&) {});
  CHECK(entriesOf(living.path()).size() == 2);
  {
    const TemporaryFolder next;
  }
  CHECK(entriesOf(living.path()) == std::vector{inUse.path().parent_path()});
}

}  // namespace
}  // namespace rehome
