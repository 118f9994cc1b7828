// The wire formats of OpenAI-compatible servers, Anthropic and Ollama.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "prompts/clients/server_client.h"
#include "prompts/reply.h"
#include "support/collections.h"
#include "support/net/http.h"
#include "support/net/openai_server.h"
#include "support/os/files.h"
#include "support/text.h"

namespace rehome {
namespace {

using Outcome = Completion::Outcome;

ServerJson message(std::string_view role, const std::string& content) {
  return {{"role", role}, {"content", content}};
}

/// Without the instructions, which not every API takes as a message.
ServerJson turnsOf(const Prompt& prompt) {
  ServerJson turns = ServerJson::array();
  for (const Exchange& past : prompt.earlier) {
    turns.push_back(message("user", past.question));
    turns.push_back(message("assistant", past.answer));
  }
  turns.push_back(message("user", prompt.question));
  return turns;
}

ServerJson messagesOf(const Prompt& prompt) {
  ServerJson messages = turnsOf(prompt);
  messages.insert(messages.begin(), message("system", prompt.instructions));
  return messages;
}

/// "Compatible" servers disagree about options. This starts with what most of them accept, and
/// learns the rest from their complaints.
class OpenAiClient : public ServerClient {
 public:
  using ServerClient::ServerClient;

 private:
  ServerJson requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    ServerJson request = {{"messages", messagesOf(prompt)}};
    request[takesMaxTokens_ ? "max_tokens" : "max_completion_tokens"] = sampling.replyTokens;
    if (takesTemperature_) request["temperature"] = sampling.temperature;
    if (!effort().empty()) request["reasoning_effort"] = effort();
    if (takesSchema_ && !prompt.names.empty()) {
      const auto style = takesBounds_ ? SchemaStyle::Bounded : SchemaStyle::Plain;
      request["response_format"] = {
          {"type", "json_schema"},
          {"json_schema",
           {{"name", "selection"}, {"strict", true}, {"schema", replySchema(prompt, style)}}}};
    }
    return request;
  }

  std::optional<Completion> completionIn(const ServerJson& reply,
                                         const Prompt& prompt) const override {
    if (!reply.contains(ServerJson::json_pointer("/choices/0/message"))) return std::nullopt;
    const std::string ending = textAt(reply, "/choices/0/finish_reason");
    Completion completion{.outcome = ending == "length" ? Outcome::CutOff : Outcome::Complete,
                          .text = contentAt(reply, "/choices/0/message/content"),
                          .promptTokens = countAt(reply, "/usage/prompt_tokens"),
                          .replyTokens = countAt(reply, "/usage/completion_tokens")};
    const std::string refusal = textAt(reply, "/choices/0/message/refusal");
    if (ending == "content_filter" || !refusal.empty()) return asRefusal(completion, refusal);
    if (textAt(reply, "/system_fingerprint") == "fp_ollama" &&
        wasTruncated(prompt, completion.promptTokens))
      completion.outcome = Outcome::PromptTooLong;
    return completion;
  }

  /// Through this API, Ollama cuts a long prompt down and reports success. The only trace is the
  /// count: the context's round size or, in later versions, about half of it. A whole prompt counts
  /// two thirds of our estimate or more.
  static bool wasTruncated(const Prompt& prompt, std::size_t counted) {
    constexpr std::size_t kHalfOfLeastContext = 1024;
    constexpr double kLeastShare = 0.55;
    return (counted != 0 && counted % 512 == 0) ||
           (counted >= kHalfOfLeastContext &&
            double(counted) < kLeastShare * double(prompt.estimatedTokens()));
  }

  void askForStream(ServerJson& request) const override {
    ServerClient::askForStream(request);
    if (takesStreamOptions_) request["stream_options"] = {{"include_usage", true}};
  }

  StreamEvent readEvent(const ServerJson& event) const override {
    return {contentAt(event, "/choices/0/delta/content"), textAt(event, "/choices/0/finish_reason"),
            countAt(event, "/usage/prompt_tokens"), countAt(event, "/usage/completion_tokens"),
            textAt(event, "/choices/0/delta/refusal")};
  }

  bool giveUpOptionNamedIn(std::string_view complaint) override {
    if (mentions(complaint, {"effort"}) && giveUpEffort()) return true;
    if (mentions(complaint, {"stream_options"})) return std::exchange(takesStreamOptions_, false);
    if (mentions(complaint, {"max_tokens"})) return std::exchange(takesMaxTokens_, false);
    if (mentions(complaint, {"temperature"})) return std::exchange(takesTemperature_, false);
    if (mentions(complaint, {"response_format", "schema", "grammar"}))
      return std::exchange(takesBounds_, false) || std::exchange(takesSchema_, false);
    // Fewer servers know this option than any other, and not all of them name it.
    return giveUpEffort();
  }

  bool takesMaxTokens_ = true;
  bool takesTemperature_ = true;
  bool takesStreamOptions_ = true;
  bool takesBounds_ = true;
  bool takesSchema_ = true;
};

class AnthropicClient : public ServerClient {
 public:
  using ServerClient::ServerClient;

  bool isHosted() const override { return true; }

 private:
  /// Such as "cyber: This request was declined."
  static std::string refusalIn(const ServerJson& message) {
    const std::string category = textAt(message, "/stop_details/category");
    const std::string explanation = textAt(message, "/stop_details/explanation");
    return category + (category.empty() || explanation.empty() ? "" : ": ") + explanation;
  }

  /// Without a temperature, which recent models reject.
  ServerJson requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    ServerJson request = {{"system", prompt.instructions},
                          {"messages", turnsOf(prompt)},
                          {"max_tokens", sampling.replyTokens}};
    if (!effort().empty()) request["output_config"]["effort"] = effort();
    if (takesSchema_ && !prompt.names.empty()) {
      request["output_config"]["format"] = {{"type", "json_schema"},
                                            {"schema", replySchema(prompt, SchemaStyle::Plain)}};
    }
    return request;
  }

  std::optional<Completion> completionIn(const ServerJson& reply,
                                         const Prompt& /*prompt*/) const override {
    if (!reply.contains("content") || !reply["content"].is_array()) return std::nullopt;
    const std::string ending = textAt(reply, "/stop_reason");
    Completion completion{.text = contentAt(reply, "/content"),
                          .promptTokens = countAt(reply, "/usage/input_tokens"),
                          .replyTokens = countAt(reply, "/usage/output_tokens")};
    if (ending == "max_tokens") completion.outcome = Outcome::CutOff;
    if (ending == "model_context_window_exceeded") completion.outcome = Outcome::PromptTooLong;
    return ending == "refusal" ? asRefusal(completion, refusalIn(reply)) : completion;
  }

  StreamEvent readEvent(const ServerJson& event) const override {
    return {textAt(event, "/delta/text"), textAt(event, "/delta/stop_reason"),
            countAt(event, "/message/usage/input_tokens"), countAt(event, "/usage/output_tokens"),
            event.contains("delta") ? refusalIn(event["delta"]) : ""};
  }

  bool giveUpOptionNamedIn(std::string_view complaint) override {
    if (mentions(complaint, {"effort"}) && giveUpEffort()) return true;
    if (mentions(complaint, {"output_config", "output format", "schema"}) &&
        std::exchange(takesSchema_, false))
      return true;
    return giveUpEffort();
  }

  bool takesSchema_ = true;
};

class OllamaClient : public ServerClient {
 public:
  OllamaClient(const LlmSettings& settings, std::string model, Endpoint endpoint)
      : ServerClient(settings, std::move(model), std::move(endpoint)),
        promptTokens_(settings.promptTokens),
        think_(thinkFor(settings.effort)) {}

 private:
  /// Most local models can only think or not, and on a CPU thinking takes minutes.
  static ServerJson thinkFor(const std::string& effort) {
    if (effort.empty()) return nullptr;
    return effort == "low" ? ServerJson(false) : ServerJson(effort);
  }

  ServerJson requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    // The context follows the budget and not each prompt, since every change reloads the model.
    ServerJson request = {{"messages", messagesOf(prompt)},
                          {"stream", false},
                          {"truncate", false},
                          {"shift", false},
                          {"options",
                           {{"num_ctx", promptTokens_ + sampling.replyTokens},
                            {"num_predict", sampling.replyTokens},
                            {"temperature", sampling.temperature}}}};
    if (!prompt.names.empty()) request["format"] = replySchema(prompt, SchemaStyle::Bounded);
    if (!think_.is_null()) request["think"] = think_;
    return request;
  }

  std::optional<Completion> completionIn(const ServerJson& reply,
                                         const Prompt& /*prompt*/) const override {
    if (!reply.contains("message")) return std::nullopt;
    const bool isCutOff = textAt(reply, "/done_reason") == "length";
    return Completion{.outcome = isCutOff ? Outcome::CutOff : Outcome::Complete,
                      .text = textAt(reply, "/message/content"),
                      .promptTokens = countAt(reply, "/prompt_eval_count"),
                      .replyTokens = countAt(reply, "/eval_count")};
  }

  StreamEvent readEvent(const ServerJson& event) const override {
    return {textAt(event, "/message/content"), textAt(event, "/done_reason"),
            countAt(event, "/prompt_eval_count"), countAt(event, "/eval_count")};
  }

  bool giveUpOptionNamedIn(std::string_view complaint) override {
    return mentions(complaint, {"think"}) && !std::exchange(think_, nullptr).is_null();
  }

  /// A model that takes only a level, as gpt-oss does, says nothing when it is told not to think.
  bool adaptToSilence() override {
    if (!think_.is_boolean()) return false;
    think_ = "low";
    return true;
  }

  std::size_t promptTokens_;
  ServerJson think_;  ///< Null if none is to be sent.
};

/// As Ollama reads it: it may be quoted, and leave out the scheme, and then also the host or the
/// port.
Url ollamaHost() {
  std::string host = environmentVariable("OLLAMA_HOST").value_or("");
  std::erase_if(host, [](char c) { return c == '"' || c == '\''; });
  host = std::string(trim(host));
  if (host == "ollama.com") host.insert(0, "https://");
  if (hasSubstring(host, "://")) return {host, "OLLAMA_HOST"};
  if (!host.starts_with('[') && std::ranges::count(host, ':') > 1) host = '[' + host + ']';
  if (host.empty() || host.starts_with(':')) host.insert(0, "127.0.0.1");
  if (host.ends_with(']') || !hasSubstring(host, ":")) {
    host.insert(std::min(host.find('/'), host.size()), ":11434");
  }
  return {"http://" + host, "OLLAMA_HOST"};
}

}  // namespace

std::unique_ptr<LlmClient> makeOpenAiClient(const std::string& model, const LlmSettings& settings) {
  return std::make_unique<OpenAiClient>(
      settings, model, openAiEndpoint(settings.url, "--llm-url", "/chat/completions"));
}

std::unique_ptr<LlmClient> makeAnthropicClient(const std::string& model,
                                               const LlmSettings& settings) {
  const std::string fallback =
      environmentVariable("ANTHROPIC_BASE_URL").value_or("https://api.anthropic.com");
  const Url base =
      settings.url.empty() ? Url(fallback, "ANTHROPIC_BASE_URL") : Url(settings.url, "--llm-url");
  ApiKey key{.secret = apiKeyFrom("ANTHROPIC_API_KEY").secret, .headerStart = "x-api-key: "};
  if (key.secret.empty()) key = apiKeyFrom("ANTHROPIC_AUTH_TOKEN");
  if (key.secret.empty() && base.host() == "api.anthropic.com") {
    throw Error("api.anthropic.com needs a key, and ANTHROPIC_API_KEY is not set",
                "Set ANTHROPIC_API_KEY, or name another server with --llm-url.");
  }
  return std::make_unique<AnthropicClient>(settings, model,
                                           Endpoint{.url = base.endingIn("/v1/messages"),
                                                    .key = key,
                                                    .headers = {"anthropic-version: 2023-06-01"}});
}

std::unique_ptr<LlmClient> makeOllamaClient(const std::string& model, const LlmSettings& settings) {
  const Url base = settings.url.empty() ? ollamaHost() : Url(settings.url, "--llm-url");
  return std::make_unique<OllamaClient>(
      settings, model,
      Endpoint{.url = base.endingIn("/api/chat"), .key = apiKeyFrom("OLLAMA_API_KEY")});
}

}  // namespace rehome
