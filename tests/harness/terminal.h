// A program in a real pseudo-terminal, with a person at the keys.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"

namespace rehome {

class Terminal {
 public:
  Terminal(const std::vector<std::string>& words, const Path& folder);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  void type(std::string_view keys) const;
  /// Presses Ctrl-C, once the program waits for something.
  void interrupt() const;
  /// Waits for the text, and returns what was printed up to its end since the last call. Throws,
  /// with that output, if the program ends or falls silent for minutes instead.
  std::string await(std::string_view text);
  /// Waits for the prompt, and for the program to listen to single keys.
  std::string awaitPrompt(std::string_view prompt = "rehome> ");
  /// Waits for the end, and gives the exit status.
  int finish();

 private:
  bool readSome();

  Descriptor master_;
  pid_t child_ = -1;
  std::string unread_;
};

}  // namespace rehome
