// A talk with a model about a project. For each line of the user's, the model replies until it
// makes no more call:
//
//   begin, reply, report, reply, report, ... reply
//
// It can only name a tool, in text. The caller checks the call, and runs it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "prompts/answer_filter.h"
#include "prompts/clients/llm_client.h"

namespace rehome {

struct ModelReply {
  std::string call;  ///< A tool's name and its arguments, unchecked. Empty if the model is done.
  std::size_t droppedSentences = 0;
  bool endsInQuestion = false;
  bool isCutOff = false;
  bool isEmpty = false;
};

struct ToolStep {
  std::string call;
  std::string result;
  bool hasFailed = false;
};

class Conversation {
 public:
  /// `tools` describes them. Throws Error for a bad spec or a missing key. Contacts nothing.
  Conversation(const LlmSettings& settings, std::string_view tools);

  /// `facts` come most relevant first. Throws Error.
  void begin(const std::string& question, std::span<const Offer> facts);
  /// `show` gets the checked prose as it arrives. Throws Error.
  ModelReply reply(const KnownNames& known, const TextSink& show);
  /// What came of the last reply's call.
  void report(const ToolStep& step);
  /// How long a result may be without being cut.
  std::size_t resultTokens() const;

  /// Tells the model, with the next question, of something that happened without it.
  void note(const std::string& event) { events_.push_back(event); }

  /// Empty before the first one.
  std::string lastQuestion() const;
  const LlmUsage& usage() const { return usage_; }
  std::string description() const { return client_->description(); }

 private:
  Prompt promptWithin(std::size_t tokens) const;
  Completion complete(const KnownNames& known, const TextSink& show, FilteredAnswer& filtered);

  std::unique_ptr<LlmClient> client_;
  LlmSettings settings_;
  std::size_t replyTokens_;
  std::string instructions_;
  std::vector<Exchange> history_;  ///< The last is the present turn. It has calls, but no results.
  // Of the present turn.
  std::string facts_;
  std::string prose_;            ///< Of the last reply.
  std::vector<ToolStep> steps_;  ///< Each call has the prose of its reply before it.
  std::vector<std::string> events_;
  LlmUsage usage_;
};

}  // namespace rehome
