#include "support/os/subprocess.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "support/os/interruption.h"
#include "support/os/process_group.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Reads what is ready on the streams; false if there was nothing.
bool collect(std::array<pollfd, 2>& streams, CommandResult& result, int waitMilliseconds) {
  if (poll(streams.data(), streams.size(), waitMilliseconds) <= 0) return false;
  std::array<char, 65536> buffer{};
  for (pollfd& stream : streams) {
    if (stream.revents == 0) continue;
    const ssize_t got = read(stream.fd, buffer.data(), buffer.size());
    if (got <= 0) stream.fd = -1;
    if (got > 0) (&stream == streams.data() ? result.out : result.err).append(buffer.data(), got);
  }
  return true;
}

}  // namespace

CommandResult run(const Command& command) {
  const ProcessGroup group;
  const Descriptor input = fileHolding(command.input);
  Pipe out = openPipe();
  Pipe err = openPipe();
  const pid_t child =
      group.start(command, input.get(), command.showOutput ? STDERR_FILENO : out.writer.get(),
                  command.showOutput ? STDERR_FILENO : err.writer.get());
  out.writer = Descriptor();
  err.writer = Descriptor();

  CommandResult result;
  std::array<pollfd, 2> streams{{{out.reader.get(), POLLIN, 0}, {err.reader.get(), POLLIN, 0}}};
  const auto start = std::chrono::steady_clock::now();
  const auto overflows = [&] {
    return result.out.size() + result.err.size() > command.outputLimit;
  };
  std::size_t passedOn = 0;
  const auto passOn = [&] {
    if (!command.onOutput || passedOn == result.out.size()) return;
    command.onOutput(
        std::string_view(result.out).substr(std::exchange(passedOn, result.out.size())));
  };
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    collect(streams, result, 5);
    passOn();
    result.timedOut =
        command.timeout && std::chrono::steady_clock::now() - start > *command.timeout;
    if (result.timedOut || overflows() || isInterrupted()) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      break;
    }
  }
  group.killAll();
  while (!overflows() && collect(streams, result, 0)) continue;
  passOn();
  result.overflowed = overflows();
  result.status = exitStatusOf(status);
  return result;
}

std::vector<std::string> inShell(const std::string& commandLine) {
  return {"/bin/sh", "-c", commandLine};
}

bool isExecutable(const Path& file) { return isFile(file) && access(file.c_str(), X_OK) == 0; }

std::optional<Path> findProgram(const std::string& name) {
  const std::string folders = environmentVariable("PATH").value_or("/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ":")) {
    // A relative entry would find programs inside the analysed project.
    Path program = Path(folder) / name;
    if (program.is_absolute() && isExecutable(program)) return program;
  }
  return std::nullopt;
}

}  // namespace rehome
