// Free questions about a project's design. The model sees facts that were retrieved for it, and all
// that it can do is to propose, in words, something that the user could have typed.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "prompts/answer_filter.h"
#include "prompts/clients/llm_client.h"

namespace rehome {

struct ChatAnswer {
  /// Numbers and names of code that the model was shown, after a verb. Empty if there is none.
  std::string proposal;
  bool discardedProposal = false;
  std::size_t droppedSentences = 0;
  bool isCutOff = false;
  bool isEmpty = false;
};

class Conversation {
 public:
  /// Throws Error for a bad spec or a missing key. Contacts nothing.
  explicit Conversation(const LlmSettings& settings);

  /// `facts` come most relevant first. `show` gets the checked prose as it arrives. Throws Error.
  ChatAnswer ask(const std::string& question, std::span<const Offer> facts, const KnownNames& known,
                 const TextSink& show);
  /// Tells the model, with the next question, of something that happened without it.
  void note(const std::string& event) { events_.push_back(event); }

  /// Empty before the first one.
  std::string lastQuestion() const;
  const LlmUsage& usage() const { return usage_; }
  std::string description() const { return client_->description(); }

 private:
  Prompt promptFor(const std::string& message, std::span<const Offer> facts,
                   std::size_t tokens) const;

  std::unique_ptr<LlmClient> client_;
  LlmSettings settings_;
  std::size_t replyTokens_;
  std::vector<Exchange> history_;
  std::vector<std::string> events_;
  LlmUsage usage_;
};

}  // namespace rehome
