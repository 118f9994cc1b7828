// The chat's language model: which one it is, and what it has cost.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prompts/conversation.h"

namespace rehome {

class ChatModel {
 public:
  /// Throws Error for a bad spec.
  explicit ChatModel(const LlmSettings& settings) { start(settings); }

  const LlmSettings& settings() const { return settings_; }
  bool isOn() const { return conversation_.has_value(); }
  /// `words` are a spec and perhaps a URL. It starts a new conversation. Throws Error.
  void change(const std::vector<std::string>& words);
  std::string description() const;

  /// Null while it is off.
  Conversation* conversation() { return conversation_ ? &*conversation_ : nullptr; }
  void note(const std::string& event);

  std::string describeUsage(const LlmUsage& ofRanking) const;

 private:
  void start(const LlmSettings& settings);
  LlmUsage usage() const;

  LlmSettings settings_;
  std::string provider_;  ///< The last one that was on.
  std::optional<Conversation> conversation_;
  LlmUsage earlierUsage_;
};

}  // namespace rehome
