#include "support/os/process_group.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/error.h"

namespace rehome {
namespace {

constexpr int kCannotStart = 127;
constexpr int kSignalBase = 128;

[[noreturn]] void becomeCommand(const Command& command) {
  for (const std::string& name : command.unsetVariables) unsetenv(name.c_str());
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

void closeDescriptorsFrom(int first) {
#if __GLIBC_PREREQ(2, 34)
  closefrom(first);
#else
  for (const Path& open : entriesOf("/proc/self/fd")) {
    if (const int number = std::stoi(open.filename()); number >= first) close(number);
  }
#endif
}

}  // namespace

Pipe openPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failToStart();
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor fileHolding(const std::string& bytes) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (pwrite(file.get(), bytes.data(), bytes.size(), 0) != ssize_t(bytes.size())) failToStart();
  return file;
}

ProcessGroup::ProcessGroup() : lifeline_(openPipe()), leader_(fork()) {
  if (leader_ < 0) failToStart();
  setpgid(leader_, leader_);
  if (leader_ != 0) return;
  dup2(lifeline_.reader.get(), STDIN_FILENO);
  closeDescriptorsFrom(STDOUT_FILENO);
  char ignored = 0;
  while (read(STDIN_FILENO, &ignored, 1) < 0 && errno == EINTR) continue;
  kill(-getpid(), SIGKILL);
  _exit(0);
}

ProcessGroup::~ProcessGroup() {
  killAll();
  while (waitpid(-leader_, nullptr, 0) > 0) continue;
}

pid_t ProcessGroup::start(const Command& command, int input, int output, int errors) const {
  const pid_t child = fork();
  if (child < 0) failToStart();
  setpgid(child, leader_);
  if (child != 0) return child;
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  becomeCommand(command);
}

void ProcessGroup::killAll() const { kill(-leader_, SIGKILL); }

void failToStart() {
  throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)),
              "Check the limits on processes, memory and open files.");
}

int exitStatusOf(int waitStatus) {
  return WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : kSignalBase + WTERMSIG(waitStatus);
}

}  // namespace rehome
