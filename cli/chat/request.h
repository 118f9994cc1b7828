// From a line that was typed in the chat to what it asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

enum class ChatVerb : std::uint8_t {
  Suggest,
  Why,
  Show,
  Diff,
  Apply,
  Move,
  Extract,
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

struct ChatRequest {
  ChatVerb verb = ChatVerb::Help;
  std::vector<std::string> words;  ///< Its operands and options. A target always follows "--to".
  std::string rest;                ///< The same, as it was typed.
};

/// A slash command or one of its plain forms; nothing for any other sentence. Throws Error for a
/// slash command that does not exist.
std::optional<ChatRequest> readChatLine(std::string_view line);

std::string chatHelp();

}  // namespace rehome
