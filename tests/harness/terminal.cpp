#include "tests/harness/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <thread>
#include <utility>

#include "support/text.h"

namespace rehome {
namespace {

constexpr std::chrono::milliseconds kLongestWait = std::chrono::minutes(2);

/// Throws, with the description of what never happened, if the condition stays false for minutes.
void pollUntil(const std::function<bool()>& condition, const std::string& description) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error(description);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace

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
  const auto isAsleep = [&] {
    std::ifstream status(fmt::format("/proc/{}/stat", child_));
    std::string line;
    if (!std::getline(status, line) || hasSubstring(line, ") Z "))
      throw std::runtime_error("it has ended");
    return hasSubstring(line, ") S ");
  };
  // libedit misses a signal that arrives between printing its prompt and starting to read.
  pollUntil(isAsleep, "the program never waited for anything");
  type("\x03");
}

bool Terminal::readSome() {
  pollfd output{master_.get(), POLLIN, 0};
  std::array<char, 4096> buffer{};
  if (poll(&output, 1, int(kLongestWait.count())) <= 0)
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
  std::string seen = await(prompt);
  const auto readsSingleKeys = [&] {
    termios mode{};
    if (tcgetattr(master_.get(), &mode) != 0 || (mode.c_lflag & ICANON) == 0) return true;
    if (waitpid(child_, nullptr, WNOHANG) != 0) throw std::runtime_error("it ended after: " + seen);
    return false;
  };
  pollUntil(readsSingleKeys, "the program never listened to keys after: " + seen);
  return seen;
}

int Terminal::finish() {
  while (readSome()) continue;
  int status = 0;
  waitpid(std::exchange(child_, -1), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace rehome
