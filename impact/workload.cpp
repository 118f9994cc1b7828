#include "impact/workload.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <span>

#include "support/error.h"
#include "support/os/platform.h"
#include "support/os/process_group.h"
#include "support/text.h"

namespace rehome {
namespace {

// A process that rehome forks would be charged with rehome's memory, and with the time to drop it.
// So a shell forks the measured process and exits. rehome adopts that process as a subreaper, and
// starts it by closing its input.
constexpr const char* kLauncher = R"(exec 3<&0
(
  read -r _ <&3
  exec 3<&-
  left=$2
  while [ "$left" -gt 0 ]; do
    /bin/sh -c "$1" >"$3" 2>"$4" || exit
    left=$((left - 1))
  done
) >/dev/null &
echo $!)";

struct Ending {
  int status = 0;
  rusage usage{};
  std::chrono::duration<double> elapsed{};
  std::optional<double> joules;
};

double secondsOf(timeval time) { return double(time.tv_sec) + (double(time.tv_usec) / 1e6); }

Ending launch(const Command& launcher, const EnergyMeter* meter) {
  adoptOrphans();
  const ProcessGroup group;
  Pipe gate = openPipe();
  Pipe report = openPipe();
  waitpid(group.start(launcher, gate.reader.get(), report.writer.get(), STDERR_FILENO), nullptr, 0);
  report.writer = Descriptor();
  std::array<char, 32> number{};
  if (read(report.reader.get(), number.data(), number.size() - 1) <= 0) failToStart();
  const auto process = pid_t(wholeNumber(trim(number.data())).value());

  Ending ending;
  const auto work = [&] {
    const auto start = std::chrono::steady_clock::now();
    gate.writer = Descriptor();
    if (wait4(process, &ending.status, 0, &ending.usage) != process) failToStart();
    ending.elapsed = std::chrono::steady_clock::now() - start;
  };
  if (meter == nullptr) work();
  ending.joules = meter != nullptr ? meter->joulesDuring(work) : 0;
  return ending;
}

}  // namespace

WorkloadRun runWorkload(const Workload& workload, std::size_t repetitions,
                        const EnergyMeter* meter) {
  const std::string out = workload.folder.native() + ".out";
  const std::string err = workload.folder.native() + ".err";
  const Command launcher{
      {"/bin/sh", "-c", kLauncher, "sh", workload.command, std::to_string(repetitions), out, err},
      workload.folder};
  Ending ending = launch(launcher, meter);
  if (ending.status == 0 && !ending.joules) ending = launch(launcher, meter);
  if (ending.status != 0) {
    throw Error(fmt::format("the workload `{}` failed with status {} on {}{}", workload.command,
                            exitStatusOf(ending.status), workload.version,
                            lastLinesOf(tryReadFile(err).value_or(""))),
                "It runs in the root of a built copy, and must exit with 0. Nothing was measured.");
  }
  if (!ending.joules) {
    throw Error("an energy counter keeps going backwards, or can no longer be read",
                "Pass --powercap /dev/null to measure CPU time instead.");
  }
  const auto count = double(repetitions);
  const double cpu = secondsOf(ending.usage.ru_utime) + secondsOf(ending.usage.ru_stime);
  return {{ending.elapsed.count() / count, cpu / count, double(ending.usage.ru_maxrss) * 1024,
           *ending.joules / count},
          replaceAll(tryReadFile(out).value_or(""), workload.folder.native(), "")};
}

std::string lastLinesOf(std::string_view output) {
  constexpr std::size_t kLines = 20;
  constexpr std::size_t kBytes = 4000;
  output = trim(output.substr(output.size() - std::min(output.size(), kBytes)));
  if (output.empty()) return "";
  const auto lines = split(output, "\n");
  return ":\n  " + join(std::span(lines).last(std::min(lines.size(), kLines)), "\n  ");
}

}  // namespace rehome
