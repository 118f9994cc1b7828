#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.h"
#include "support/error.h"
#include "support/reporter.h"

namespace spdlog {
class logger;
}

namespace rehome {

enum class Verbosity : std::uint8_t { Quiet, Normal, Verbose };
enum class Style : std::uint8_t { Plain, Bold, Dim, Red, Green, Yellow, Cyan };

/// Makes text safe for a terminal, and colours it if the stream wants that.
struct Painter {
  bool colours = false;
  std::string operator()(Style style, std::string_view text) const;
};

/// The columns that text should fill: the terminal's, up to a width that is easy to read.
std::size_t terminalWidth();

/// Results go to stdout; progress, warnings and errors go to stderr.
class Console {
 public:
  explicit Console(Verbosity verbosity);

  void setColour(Colour colour);
  const Painter& outPainter() const { return out_; }
  const Painter& errPainter() const { return err_; }

  /// Writes the bytes as they are: whoever calls has made them safe.
  void print(std::string_view text);
  void printToStderr(std::string_view text);
  /// A remark on stderr that -q silences.
  void note(const std::string& message);
  /// The same for whole lines that a Painter has made.
  void noteStyled(std::string_view lines);
  void warn(const std::string& message);
  void fail(const Error& error);
  /// For anything thrown that is no Error.
  void failInternally(const std::exception& fault);

  /// Shown where progress is, until anything else is printed.
  void showStatus(std::string_view task);

  bool canAsk() const;
  bool ask(std::string_view question);
  /// The line that the user types, trimmed.
  std::string askForText(std::string_view question);

  Reporter reporter();
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void showProgress(std::string_view task, std::size_t done, std::size_t total);
  void clearProgress();

  std::shared_ptr<spdlog::logger> log_;
  Painter out_;
  Painter err_;
  bool showsProgress_;
  bool progressIsShown_ = false;
  std::chrono::steady_clock::time_point lastDrawn_;
  std::vector<std::string> warnings_;
};

}  // namespace rehome
