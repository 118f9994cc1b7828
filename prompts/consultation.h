// Gets well-formed replies to pages: from the cache, from a batch, or from the model, several at a
// time. It stops at the token budget, and when the model keeps failing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "prompts/clients/llm_client.h"
#include "prompts/reply.h"

namespace rehome {

struct Question {
  const Briefing* briefing = nullptr;
  Page page;
  int sample = 0;

  /// In and out.
  std::size_t expectedTokens() const;
};

class Consultation {
 public:
  /// Each question ends in one of these calls, or else is counted as unanswered.
  struct Listener {
    std::function<void(const Question&, std::span<const NamedPick>)> answered;
    /// The cause comes with its remedy.
    std::function<void(const Question&, const std::string& cause)> failed;
  };

  Consultation(const LlmSettings& settings, Store& store, LlmUsage& usage);

  /// Answers what it can without a request, and returns the rest.
  std::vector<Question> recall(std::vector<Question> questions, const Listener& listener);
  /// In their order. A page that is too long for the model is divided.
  void ask(std::vector<Question> questions, const Listener& listener);

  /// Returns what was left of the former one.
  std::size_t setBudget(std::size_t tokens) { return std::exchange(tokensLeft_, tokens); }
  /// How many of the first questions the rest of the budget pays for.
  std::size_t affordable(std::span<const Question> questions) const;
  /// From then on, only the cache answers.
  bool hasGivenUp() const;
  const std::vector<std::string>& openRequests() const { return openRequests_; }
  std::string description() const;

 private:
  /// What came of one question. It crosses a pipe.
  struct Attempt {
    enum class Result : std::uint8_t { Answered, TooLong, OverBudget, Failed, Unavailable };

    Result result = Result::Failed;
    std::string text;  ///< The reply, or the cause of the failure.
    LlmUsage usage;
    std::size_t replyTokens = 0;  ///< What the last request allowed.
  };

  bool answerFromBatch(const Question& question, const Listener& listener);
  bool answerFromCache(const Question& question, const Listener& listener);
  void collect(std::span<const Question> questions);
  /// Returns those that were too long.
  std::vector<Question> send(std::vector<Question> questions, const Listener& listener);
  Attempt attempt(const Question& question);
  void settle(const Question& question, const Attempt& outcome, const Listener& listener);
  std::vector<Question> shrunk(std::vector<Question> questions, const Listener& listener) const;
  std::string cacheKeyFor(const Question& question) const;

  LlmSettings settings_;
  std::unique_ptr<LlmClient> client_;  ///< Null with a batch.
  Store& store_;
  LlmUsage& usage_;
  std::size_t tokensLeft_;
  std::vector<std::string> openRequests_;
  // What one question teaches about the model's limits spares the next ones a request.
  std::size_t promptTokens_;
  std::size_t replyTokens_;
  std::string lastFailure_;
  int failuresInARow_ = 0;
  bool isUnavailable_ = false;
};

}  // namespace rehome
