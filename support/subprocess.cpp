#include "support/subprocess.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kCannotStart = 127;
constexpr int kSignalBase = 128;

[[noreturn]] void failToStart() {
  throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)),
              "Check the limits on processes, memory and open files.");
}

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe openPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failToStart();
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// A file in memory, so that a command which never reads its input cannot block us.
Descriptor fileHolding(const std::string& bytes) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (pwrite(file.get(), bytes.data(), bytes.size(), 0) != ssize_t(bytes.size())) failToStart();
  return file;
}

/// A process group whose leader kills it when our end of a pipe closes, even by kill -9.
class ProcessGroup {
 public:
  ProcessGroup() : lifeline_(openPipe()), leader_(fork()) {
    if (leader_ < 0) failToStart();
    setpgid(leader_, leader_);
    if (leader_ != 0) return;
    dup2(lifeline_.reader.get(), STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char ignored = 0;
    while (read(STDIN_FILENO, &ignored, 1) < 0 && errno == EINTR) continue;
    kill(-getpid(), SIGKILL);
    _exit(0);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    killAll();
    waitpid(leader_, nullptr, 0);
  }

  void join(pid_t process) const { setpgid(process, leader_); }
  void killAll() const { kill(-leader_, SIGKILL); }

 private:
  Pipe lifeline_;
  pid_t leader_;
};

[[noreturn]] void becomeCommand(const Command& command) {
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<std::string> words = command.words;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // The group is not the terminal's foreground one, and must still be able to write to it.
  std::signal(SIGTTOU, SIG_IGN);
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
    execvp(arguments[0], arguments.data());
  }
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", arguments[0], std::strerror(errno));
  _exit(kCannotStart);
}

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
  const pid_t child = fork();
  if (child < 0) failToStart();
  group.join(child);
  if (child == 0) {
    dup2(input.get(), STDIN_FILENO);
    if (!command.showOutput) dup2(err.writer.get(), STDERR_FILENO);
    dup2(command.showOutput ? STDERR_FILENO : out.writer.get(), STDOUT_FILENO);
    becomeCommand(command);
  }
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
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalBase + WTERMSIG(status);
  return result;
}

std::vector<std::string> inShell(const std::string& commandLine) {
  return {"/bin/sh", "-c", commandLine};
}

std::optional<Path> findProgram(const std::string& name) {
  const std::string folders = environmentVariable("PATH").value_or("/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ":")) {
    // A relative entry would find programs inside the analysed project.
    Path program = Path(folder) / name;
    if (program.is_absolute() && isFile(program) && access(program.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return std::nullopt;
}

}  // namespace rehome
