// Has a language model judge briefings. It chooses among what they list; the rest is discarded.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/cache/store.h"
#include "prompts/batch_files.h"
#include "prompts/briefing.h"
#include "support/reporter.h"

namespace rehome {

struct LlmSettings {
  std::string spec = "off";  ///< off, openai:MODEL, anthropic:MODEL, ollama:MODEL or command:CMD.
  std::string url;
  int samples = 1;  ///< Above 1, that many answers to shuffled briefings are averaged.
  std::chrono::seconds timeout{120};
  std::size_t promptTokens = 12'000;
  std::size_t replyTokens = 0;   ///< 0 leaves it to firstReplyTokens, and lets it grow.
  std::string effort = "low";    ///< How much a model should reason. Empty leaves it to the server.
  int run = 0;                   ///< Each run of an evaluation draws its own samples.
  std::size_t budget = 500'000;  ///< Tokens in and out, for one search.
  unsigned jobs = 0;             ///< Requests at once; 0 chooses by the provider.
  bool screens = true;           ///< See screening.h.
  /// If it is set, nothing is sent: these replies answer, and the other requests are collected.
  std::shared_ptr<const BatchReplies> batch;
};

/// A method or a class that a conversation shows to the model.
struct Offer {
  std::string name;
  std::string evidence;
  /// Its source or summary in about that many tokens at most.
  std::function<std::string(std::size_t tokens)> describe;
};

/// What exists in the project, to tell an invention from a wrong pick.
struct KnownNames {
  std::function<bool(std::string_view)> isClass;  ///< Qualified or not.
  std::function<bool(std::string_view)> isIdentifier;
};

struct LlmUsage {
  std::size_t answers = 0;  ///< Usable ones, cached or not.
  std::size_t requests = 0;
  std::size_t cachedReplies = 0;
  std::size_t promptTokens = 0;
  std::size_t replyTokens = 0;
  std::size_t unknownClasses = 0;     ///< H1
  std::size_t infeasibleTargets = 0;  ///< H2
  std::size_t invalidMethods = 0;     ///< H3
  std::size_t unanswered = 0;  ///< Requests beyond the budget, or without a reply in a batch.
  std::size_t failedScreenings = 0;
};

LlmUsage operator+(const LlmUsage& a, const LlmUsage& b);

/// How far a model's word counts, after its screening.
enum class Trust : std::uint8_t {
  Full,
  Doubtful,  ///< It misses a plain move. It is heeded, and the user is warned.
  None,
};

class Advisor {
 public:
  /// Throws Error for a bad spec or a missing key. Contacts nothing. The spec is not "off".
  Advisor(const LlmSettings& settings, KnownNames names, Store& store, const Reporter& reporter);
  Advisor(const Advisor&) = delete;
  Advisor& operator=(const Advisor&) = delete;
  ~Advisor();

  /// One opinion for each briefing. It asks about the most promising first, and stops at the
  /// budget. A failure gives a warning and an empty opinion.
  std::vector<Opinion> judge(std::span<const Briefing> briefings);
  /// Asks the screening question, unless that is done. Nothing if the model gave no answer.
  std::optional<Trust> screen();

  /// With a batch: the requests that its replies do not answer, each a line of a batch file.
  const std::vector<std::string>& openRequests() const;
  const LlmUsage& usage() const;
  /// The provider, the model and the endpoint, without any key.
  std::string description() const;

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace rehome
