#include "prompts/clients/llm_client.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

// A local server reserves memory for the allowance, and a small model may ramble to its end.
constexpr std::size_t kLocalReplyTokens = 1024;
constexpr std::size_t kMostReplyTokens = 16'000;

}  // namespace

void WordRelay::add(std::string_view piece) {
  const std::size_t space = piece.find_last_of(" \n");
  if (space != std::string_view::npos) {
    pending_ += piece.substr(0, space + 1);
    piece.remove_prefix(space + 1);
    finish();
  }
  pending_ += piece;
}

void WordRelay::finish() { sink_(hideSecrets_(std::exchange(pending_, ""))); }

void countRequest(LlmUsage& usage, const Prompt& prompt, const Completion& completion) {
  using Outcome = Completion::Outcome;
  ++usage.requests;
  const bool isReply =
      completion.outcome == Outcome::Complete || completion.outcome == Outcome::CutOff;
  const bool mustEstimate = isReply && completion.promptTokens == 0;
  usage.promptTokens += mustEstimate ? prompt.estimatedTokens() : completion.promptTokens;
  usage.replyTokens += mustEstimate ? estimateTokens(completion.text) : completion.replyTokens;
}

std::size_t firstReplyTokens(const LlmSettings& settings, const LlmClient& client) {
  if (settings.replyTokens != 0) return settings.replyTokens;
  return client.isHosted() ? kMostReplyTokens : kLocalReplyTokens;
}

std::optional<std::size_t> moreReplyTokens(const LlmSettings& settings, std::size_t tokens) {
  if (settings.replyTokens != 0 || tokens >= kMostReplyTokens) return std::nullopt;
  return std::min(tokens * 4, kMostReplyTokens);
}

std::unique_ptr<LlmClient> makeLlmClient(const LlmSettings& settings) {
  const auto colon = settings.spec.find(':');
  const std::string provider = settings.spec.substr(0, colon);
  const std::string rest(colon == std::string::npos ? "" : trim(settings.spec.substr(colon + 1)));
  if (!rest.empty()) {
    if (provider == "openai") return makeOpenAiClient(rest, settings);
    if (provider == "anthropic") return makeAnthropicClient(rest, settings);
    if (provider == "ollama") return makeOllamaClient(rest, settings);
    if (provider == "command") return makeCommandClient(rest, settings);
  }
  // The spec is not repeated: a key pasted there by mistake would end up in a log.
  throw Error("--llm does not name a known provider and a model",
              "Write off, openai:MODEL, anthropic:MODEL, ollama:MODEL or command:CMD.");
}

}  // namespace rehome
