#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <variant>

#include "prompts/clients/llm_client.h"
#include "prompts/reply.h"

namespace rehome {

/// A well-formed reply.
struct Answer {
  std::vector<NamedPick> mentions;
  std::size_t offersShown = 0;  ///< The question's first ones; the rest did not fit.
};

struct NoAnswer {
  std::string cause;  ///< With its remedy.
};

/// Gets well-formed replies from the cache or out of a model, until the model proves useless.
class Consultation {
 public:
  Consultation(const LlmSettings& settings, Store& store, LlmUsage& usage);

  std::variant<Answer, NoAnswer> ask(const Question& question, int sample);

  /// From then on, only the cache answers.
  bool hasGivenUp() const;
  std::string description() const { return client_->description(); }

 private:
  std::variant<Answer, NoAnswer> askModel(const Question& question, int sample,
                                          const std::string& cacheKey);
  Completion complete(const Prompt& prompt, const Sampling& sampling);
  std::string cacheKeyFor(const Prompt& prompt, int sample) const;
  std::optional<Answer> cached(const std::string& key, const Question& question);

  LlmSettings settings_;
  std::unique_ptr<LlmClient> client_;
  Store& store_;
  LlmUsage& usage_;
  // What one question teaches about the model's limits spares the next ones a request.
  std::size_t promptTokens_;
  std::size_t replyTokens_;
  NoAnswer lastFailure_;
  int failuresInARow_ = 0;
  bool isUnavailable_ = false;
};

}  // namespace rehome
