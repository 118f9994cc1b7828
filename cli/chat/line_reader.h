#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/console.h"

namespace rehome {

/// The whole words that may stand for the last, unfinished word of a line.
using Completer = std::function<std::vector<std::string>(std::string_view line)>;

/// On a terminal, lines come with editing, history and completion. Piped ones are echoed after
/// their prompt, so that the output reads as a conversation.
class LineReader {
 public:
  LineReader(Console& console, Completer complete);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  /// Nothing at the end of the input. Throws Interrupted for Ctrl-C.
  std::optional<std::string> read(const std::string& prompt);
  /// Adds a line to the history, which outlives the run.
  void remember(const std::string& line);

 private:
  class Editor;

  Console& console_;
  std::unique_ptr<Editor> editor_;  ///< Null without a terminal.
};

}  // namespace rehome
