#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

struct Command {
  std::vector<std::string> words;
  Path folder;  ///< Empty for the current one.
  std::string input;
  std::map<std::string, std::string> environment;  ///< Added to the inherited one.
  std::optional<std::chrono::milliseconds> timeout;
  std::size_t outputLimit = std::size_t{64} << 20;
  bool showOutput = false;  ///< Send both streams to our stderr instead of collecting them.
  /// Gets the standard output piece by piece, while it is collected too.
  std::function<void(std::string_view)> onOutput;
  std::vector<std::string> unsetVariables;  ///< Taken out of the inherited environment.
};

struct CommandResult {
  int status = 0;  ///< 127 if it could not start; 128 + N after signal N.
  bool timedOut = false;
  bool overflowed = false;
  std::string out;
  std::string err;

  bool succeeded() const { return status == 0 && !timedOut && !overflowed; }
};

/// Runs the command in a process group of its own, which outlives neither the call nor us.
/// An interruption kills it, and is left for the caller to act on.
CommandResult run(const Command& command);

/// The words that make a POSIX shell run the user's own command line.
std::vector<std::string> inShell(const std::string& commandLine);

bool isExecutable(const Path& file);
std::optional<Path> findProgram(const std::string& name);

}  // namespace rehome
