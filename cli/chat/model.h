// The chat's language model: its answers on the screen, and what it has cost.
#pragma once

#include <optional>
#include <string>

#include "cli/chat/agenda.h"
#include "cli/chat/request.h"
#include "cli/console.h"
#include "prompts/conversation.h"

namespace rehome {

class ChatModel {
 public:
  /// Throws Error for a bad spec.
  ChatModel(const LlmSettings& settings, Console& console);

  const LlmSettings& settings() const { return settings_; }
  bool isOn() const { return conversation_.has_value(); }
  /// `words` are a spec and perhaps a URL. It starts a new conversation. Throws Error.
  void change(const std::vector<std::string>& words);
  std::string description() const;

  /// Prints the answer as it arrives, and returns what the model proposes, if it may. Throws Error.
  std::optional<ChatRequest> ask(const std::string& question, const Agenda& agenda,
                                 Session& session);
  void note(const std::string& event);

  std::string describeUsage(const LlmUsage& ofRanking) const;

 private:
  void start(const LlmSettings& settings);
  LlmUsage usage() const;

  Console& console_;
  LlmSettings settings_;
  std::string provider_;  ///< The last one that was on.
  std::optional<Conversation> conversation_;
  LlmUsage earlierUsage_;
};

}  // namespace rehome
