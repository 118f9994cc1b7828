#include "support/os/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace rehome {

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EAGAIN) return false;
    // Some clients hand over a pipe that does not block.
    pollfd room{descriptor, POLLOUT, 0};
    if (written < 0) poll(&room, 1, -1);
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

bool readAvailable(int descriptor, std::string& bytes) {
  std::array<char, 65536> buffer{};
  const ssize_t got = read(descriptor, buffer.data(), buffer.size());
  if (got > 0) bytes.append(buffer.data(), got);
  return got > 0;
}

std::vector<bool> waitForInput(const std::vector<int>& descriptors,
                               std::optional<std::chrono::milliseconds> time) {
  std::vector<pollfd> watched;
  watched.reserve(descriptors.size());
  for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN, 0});
  poll(watched.data(), watched.size(), time ? int(time->count()) : -1);
  std::vector<bool> ready;
  ready.reserve(watched.size());
  for (const pollfd& one : watched) ready.push_back(one.revents != 0);
  return ready;
}

ProtocolStreams takeStandardStreams() {
  // A client that has gone then fails a write. Commands do not inherit a handler.
  std::signal(SIGPIPE, [](int) {});
  const auto copyOf = [](int stream) {
    return Descriptor(fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  };
  ProtocolStreams streams{copyOf(STDIN_FILENO), copyOf(STDOUT_FILENO)};
  dup2(Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return streams;
}

}  // namespace rehome
