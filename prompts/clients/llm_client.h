// The one interface in front of every language model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "prompts/advisor.h"
#include "prompts/prompt.h"

namespace rehome {

struct Sampling {
  std::size_t replyTokens = 0;
  double temperature = 0;
};

struct Completion {
  enum class Outcome : std::uint8_t {
    Complete,
    CutOff,
    PromptTooLong,
    Failed,
    Unavailable,  ///< Failed, and so would any other request.
  };

  Outcome outcome = Outcome::Complete;
  std::string text;  ///< The reply, or else a failure's cause and remedy. It holds no key.
  std::size_t promptTokens = 0;  ///< As the server counted them; 0 if it did not.
  std::size_t replyTokens = 0;
};

using TextSink = std::function<void(std::string_view)>;

/// Passes on a growing reply in whole words, so that no piece holds a part of a key.
class WordRelay {
 public:
  WordRelay(std::function<std::string(std::string_view)> hideSecrets, TextSink sink)
      : hideSecrets_(std::move(hideSecrets)), sink_(std::move(sink)) {}

  void add(std::string_view piece);
  void finish();

 private:
  std::function<std::string(std::string_view)> hideSecrets_;
  TextSink sink_;
  std::string pending_;
};

/// Adds a request's tokens, estimating those that the server did not count.
void countRequest(LlmUsage& usage, const Prompt& prompt, const Completion& completion);

class LlmClient {
 public:
  virtual ~LlmClient() = default;

  /// For people. It holds no key.
  virtual std::string description() const = 0;
  /// True for a service that bills only the tokens that a reply uses, and has room for many.
  virtual bool isHosted() const { return false; }
  virtual Completion complete(const Prompt& prompt, const Sampling& sampling) = 0;
  /// The same, and `onText` gets all of the reply, as early as the provider allows.
  virtual Completion stream(const Prompt& prompt, const Sampling& sampling,
                            const TextSink& onText) = 0;
};

/// The tokens that a reply may take at first. Hidden reasoning spends them too.
std::size_t firstReplyTokens(const LlmSettings& settings, const LlmClient& client);
/// What to allow after a reply was cut off. Nothing if the user set the limit, or it is the
/// highest.
std::optional<std::size_t> moreReplyTokens(const LlmSettings& settings, std::size_t tokens);

/// Throws Error for a bad spec or URL, or a missing key. Contacts nothing.
std::unique_ptr<LlmClient> makeLlmClient(const LlmSettings& settings);

std::unique_ptr<LlmClient> makeOpenAiClient(const std::string& model, const LlmSettings& settings);
std::unique_ptr<LlmClient> makeAnthropicClient(const std::string& model,
                                               const LlmSettings& settings);
std::unique_ptr<LlmClient> makeOllamaClient(const std::string& model, const LlmSettings& settings);
std::unique_ptr<LlmClient> makeCommandClient(const std::string& commandLine,
                                             const LlmSettings& settings);

}  // namespace rehome
