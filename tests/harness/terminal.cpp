#include "tests/harness/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "support/text.h"

namespace rehome {

Terminal::Terminal(const std::vector<std::string>& words, const Path& folder) {
  std::vector<std::string> copies = words;
  std::vector<char*> arguments(copies.size() + 1);
  std::transform(copies.begin(), copies.end(), arguments.begin(),
                 [](auto& word) { return word.data(); });
  const winsize size{.ws_row = 50, .ws_col = 100};
  int master = -1;
  child_ = forkpty(&master, nullptr, nullptr, &size);
  if (child_ < 0) throw std::runtime_error("cannot open a pseudo-terminal");
  if (child_ == 0) {
    if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
    _exit(127);
  }
  master_ = Descriptor(master);
}

Terminal::~Terminal() {
  if (child_ < 0) return;
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

void Terminal::type(std::string_view keys) const {
  if (write(master_.get(), keys.data(), keys.size()) != std::ssize(keys))
    throw std::runtime_error("cannot type");
}

void Terminal::interrupt() const {
  // libedit misses a signal between its prompt and its read, where no person's hand is so quick.
  constexpr useconds_t kPause = 2000;
  for (std::string line; !hasSubstring(line, ") S "); usleep(kPause)) {
    std::ifstream status(fmt::format("/proc/{}/stat", child_));
    if (!std::getline(status, line) || hasSubstring(line, ") Z "))
      throw std::runtime_error("it has ended");
  }
  type("\x03");
}

bool Terminal::readSome() {
  constexpr int kPatienceMilliseconds = 120'000;
  pollfd output{master_.get(), POLLIN, 0};
  std::array<char, 4096> buffer{};
  if (poll(&output, 1, kPatienceMilliseconds) <= 0)
    throw std::runtime_error("the program fell silent after: " + unread_);
  const ssize_t got = read(master_.get(), buffer.data(), buffer.size());
  if (got > 0) unread_.append(buffer.data(), got);
  return got > 0;
}

std::string Terminal::await(std::string_view text) {
  while (!hasSubstring(unread_, text)) {
    if (!readSome())
      throw std::runtime_error(fmt::format("'{}' never came after: {}", text, unread_));
  }
  std::string seen = unread_.substr(0, unread_.find(text) + text.size());
  unread_.erase(0, seen.size());
  return seen;
}

std::string Terminal::awaitPrompt(std::string_view prompt) {
  constexpr useconds_t kPause = 2000;
  std::string seen = await(prompt);
  for (termios mode{}; tcgetattr(master_.get(), &mode) == 0 && (mode.c_lflag & ICANON) != 0;) {
    if (waitpid(child_, nullptr, WNOHANG) != 0) throw std::runtime_error("it ended after: " + seen);
    usleep(kPause);
  }
  return seen;
}

int Terminal::finish() {
  while (readSome()) continue;
  int status = 0;
  waitpid(std::exchange(child_, -1), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace rehome
