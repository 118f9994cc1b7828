#include "prompts/llm_client.h"

#include "support/error.h"
#include "support/text.h"

namespace rehome {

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
