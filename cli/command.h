#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "pipeline/session.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace rehome {

enum class ExitStatus : std::uint8_t { Done = 0, Findings = 1, Failed = 2, Refused = 3 };

class Invocation;
class ProposedEdit;

/// A row of the table in commands.cpp. The help, the man page and the completions come from it.
struct Subcommand {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  /// Its operands and its own flags. Null if it has only the common ones.
  void (*addFlags)(CLI::App&, Arguments&) = nullptr;
  ExitStatus (*run)(Invocation&) = nullptr;
  /// For a command that edits: checks and plans what the arguments ask for. Throws Error.
  ProposedEdit (*propose)(const Arguments&, Session&, Console&) = nullptr;
  std::vector<Format> formats{Format::Text, Format::Json};
  /// It runs at a low priority, because somebody may be waiting for a hook or a chat meanwhile.
  bool isBackgroundWork = false;
  /// Otherwise the settings are read, and an interrupted edit is rolled back, before it runs.
  bool preparesItself = false;
};

/// One run of a command. What costs time is made when it is first needed.
class Invocation {
 public:
  Invocation(const Arguments& arguments, Console& console)
      : command_(*arguments.command), arguments_(arguments), console_(console) {}

  const Arguments& arguments() const { return arguments_; }
  Console& console() const { return console_; }
  /// The first operand decides, if it is a path or FILE:LINE.
  Path root() const;
  /// Throws Error.
  const Configuration& configuration();
  Format format() { return configuration().format; }
  /// Warns if the compile flags are guessed. Throws Error.
  Session& session();
  /// Rolls back an edit that was cut short, and says so. Throws Error.
  void recover() const;

 private:
  const Subcommand& command_;
  const Arguments& arguments_;
  Console& console_;
  std::optional<Configuration> configuration_;
  std::optional<Session> session_;
};

}  // namespace rehome
