#include "prompts/clients/llm_client.h"

#include <utility>

#include "support/error.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {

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
