// What the ways of running a command share.
#pragma once

#include <sys/types.h>

#include "support/os/subprocess.h"

namespace rehome {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

/// Throws Error.
Pipe openPipe();

/// A file in memory. Unlike a pipe, it blocks nobody if the other side never reads. Throws Error.
Descriptor fileHolding(const std::string& bytes);

/// A process group whose leader kills it when our end of a pipe closes, even by kill -9.
class ProcessGroup {
 public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  /// Starts the command in the group, with these as its three streams. Throws Error.
  pid_t start(const Command& command, int input, int output, int errors) const;
  void killAll() const;

 private:
  Pipe lifeline_;
  pid_t leader_;
};

[[noreturn]] void failToStart();

/// As a shell gives it, from what `wait` does.
int exitStatusOf(int waitStatus);

}  // namespace rehome
