// What a line of the chat asks for, and the slash commands that say it exactly.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cli/chat/words.h"

namespace rehome {

enum class ChatVerb : std::uint8_t {
  Suggest,
  List,
  Metrics,
  Why,
  Show,
  Callers,
  Diff,
  Apply,
  Move,
  Extract,
  Inline,
  Dismiss,
  Dismissed,
  Restore,
  Rate,
  Undo,
  Test,
  Model,
  Tokens,
  Help,
  Quit,
};

struct ChatCommand {
  ChatVerb verb;
  std::string_view name;
  std::string_view operands;
  std::string_view help;
};

std::span<const ChatCommand> chatCommands();

/// As a target: the namespace around the method's class. No class can have this name.
constexpr std::string_view kOwnNamespace = "namespace";

struct ChatRequest {
  ChatVerb verb = ChatVerb::Help;
  Words subjects;      ///< Numbers, ids, names, paths or "it".
  std::string target;  ///< A class, a namespace or a file.
  Words options;       ///< As the command line takes them.
  std::string text;    ///< A dismissal's reason, a grade, a test command or a model.

  bool has(std::string_view option) const;
  /// Whether its subjects are WHAT, and not scopes.
  bool takesSuggestions() const;
  /// False if it only reads, or shows an edit and asks.
  bool actsAtOnce() const;
  /// The slash command that means the same.
  std::string spelled() const;
};

/// `words` are what follows the command's name.
ChatRequest requestFrom(ChatVerb verb, Words words);
/// `line` starts with a slash. Throws Error for a command that does not exist.
ChatRequest readSlashCommand(std::string_view line);

std::string chatHelp();

}  // namespace rehome
