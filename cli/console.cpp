#include "cli/console.h"

#include <fmt/core.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string readAnswer() {
  std::string answer;
  std::getline(std::cin, answer);
  return std::string(trim(answer));
}

bool isTerminal(int stream) { return isatty(stream) != 0 && environmentVariable("TERM") != "dumb"; }

}  // namespace

std::size_t terminalWidth() {
  constexpr std::size_t kNarrowest = 40;
  constexpr std::size_t kWidest = 100;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return kWidest;
  return std::clamp<std::size_t>(size.ws_col, kNarrowest, kWidest);
}

std::string Painter::operator()(Style style, std::string_view text) const {
  constexpr std::array kCodes{"0", "1", "2", "31", "32", "33", "36"};
  if (!colours || style == Style::Plain) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(std::size_t(style)), printable(text));
}

Console::Console(Verbosity verbosity)
    : log_(std::make_shared<spdlog::logger>("rehome",
                                            std::make_shared<spdlog::sinks::stderr_sink_st>())),
      showsProgress_(verbosity == Verbosity::Normal && isTerminal(STDERR_FILENO)) {
  constexpr std::array kLevels{spdlog::level::err, spdlog::level::info, spdlog::level::debug};
  log_->set_level(kLevels.at(std::size_t(verbosity)));
  log_->set_pattern("%v");
  setColour(Colour::Auto);
}

void Console::setColour(Colour colour) {
  const auto wants = [&](int stream) {
    return colour == Colour::Always ||
           (colour == Colour::Auto && isTerminal(stream) && !environmentVariable("NO_COLOR"));
  };
  out_.colours = wants(STDOUT_FILENO);
  err_.colours = wants(STDERR_FILENO);
}

void Console::print(std::string_view text) {
  clearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write the output: {}", std::strerror(errno)),
                "Check where it is redirected to.");
  }
}

void Console::printToStderr(std::string_view text) {
  clearProgress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void Console::noteStyled(std::string_view lines) {
  if (log_->should_log(spdlog::level::info)) printToStderr(lines);
}

void Console::note(const std::string& message) {
  clearProgress();
  log_->info("{}", printable(message));
}

void Console::warn(const std::string& message) {
  if (contains(warnings_, message)) return;
  warnings_.push_back(message);
  clearProgress();
  log_->warn("{} {}", err_(Style::Yellow, "warning:"), printable(message));
}

void Console::fail(const Error& error) {
  clearProgress();
  log_->error("{} {}", err_(Style::Red, "error:"), printable(error.what()));
  if (!error.remedy().empty()) log_->error("{}", printable(error.remedy()));
}

void Console::failInternally(const std::exception& fault) {
  fail({fault.what(), "This is a fault in rehome. Please report it, with the output of -v."});
}

bool Console::canAsk() const { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

bool Console::ask(std::string_view question) {
  printToStderr(err_(Style::Bold, question) + " [y/N] ");
  return isOneOf(toLower(readAnswer()), {"y", "yes"});
}

std::string Console::askForText(std::string_view question) {
  printToStderr(err_(Style::Bold, question) + " ");
  return readAnswer();
}

Reporter Console::reporter() {
  return {[this](const std::string& message) { warn(message); },
          [this](const std::string& message) { log_->debug("{}", err_(Style::Dim, message)); },
          [this](std::string_view task, std::size_t done, std::size_t total) {
            showProgress(task, done, total);
          },
          [this](const std::string& message) { note(message); }};
}

void Console::showProgress(std::string_view task, std::size_t done, std::size_t total) {
  constexpr std::size_t kWidth = 24;
  constexpr auto kRedrawAfter = std::chrono::milliseconds(50);
  if (!showsProgress_) return;
  if (done >= total) return clearProgress();
  const auto now = std::chrono::steady_clock::now();
  if (progressIsShown_ && now - lastDrawn_ < kRedrawAfter) return;
  const std::string bar(done * kWidth / total, '=');
  fmt::print(stderr, "\r{} [{:{}}] {}/{}\x1b[K", printable(task), bar, kWidth, done, total);
  progressIsShown_ = true;
  lastDrawn_ = now;
}

void Console::showStatus(std::string_view task) {
  if (!showsProgress_) return;
  fmt::print(stderr, "\r{} ...\x1b[K", printable(task));
  progressIsShown_ = true;
}

void Console::clearProgress() {
  if (progressIsShown_) fmt::print(stderr, "\r\x1b[K");
  progressIsShown_ = false;
}

}  // namespace rehome
