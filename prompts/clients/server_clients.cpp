// The wire formats of OpenAI-compatible servers, Anthropic and Ollama.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "prompts/clients/llm_client.h"
#include "prompts/reply.h"
#include "support/collections.h"
#include "support/json_text.h"
#include "support/net/http.h"
#include "support/net/openai_server.h"
#include "support/os/files.h"
#include "support/text.h"

namespace rehome {
namespace {

using Json = nlohmann::ordered_json;  // The order of a schema's properties matters.
using Outcome = Completion::Outcome;

// Servers differ in which fields they leave out or set to null, so these two never throw.
std::string textAt(const Json& json, const char* place) {
  const Json::json_pointer pointer(place);
  return json.contains(pointer) && json[pointer].is_string() ? json[pointer] : Json("");
}

/// Some servers give a text as a list of parts, of which some are reasoning.
std::string contentAt(const Json& json, const char* place) {
  const Json::json_pointer pointer(place);
  if (!json.contains(pointer) || !json[pointer].is_array()) return textAt(json, place);
  std::string text;
  for (const Json& part : json[pointer]) {
    if (textAt(part, "/type") == "text") text += textAt(part, "/text");
  }
  return text;
}

std::size_t countAt(const Json& json, const char* place) {
  const Json::json_pointer pointer(place);
  return json.contains(pointer) && json[pointer].is_number_unsigned()
             ? json[pointer].get<std::size_t>()
             : 0;
}

bool mentions(std::string_view complaint, std::initializer_list<std::string_view> phrases) {
  return anyOf(phrases, [&](std::string_view phrase) { return hasSubstring(complaint, phrase); });
}

Json message(std::string_view role, const std::string& content) {
  return {{"role", role}, {"content", content}};
}

/// Without the instructions, which not every API takes as a message.
Json turnsOf(const Prompt& prompt) {
  Json turns = Json::array();
  for (const Exchange& past : prompt.earlier) {
    turns.push_back(message("user", past.question));
    turns.push_back(message("assistant", past.answer));
  }
  turns.push_back(message("user", prompt.question));
  return turns;
}

Json messagesOf(const Prompt& prompt) {
  Json messages = turnsOf(prompt);
  messages.insert(messages.begin(), message("system", prompt.instructions));
  return messages;
}

/// A line of server-sent events, or of one JSON object a line. Null for any other.
Json eventIn(std::string_view line) {
  if (line.starts_with("data:")) line.remove_prefix(5);
  Json event = Json::parse(withoutDeepNesting(line), nullptr, /*allow_exceptions=*/false);
  return event.is_object() ? event : Json();
}

/// What one event of a stream adds to a completion.
struct StreamEvent {
  std::string text;
  std::string ending;  ///< The provider's word for why it stopped.
  std::size_t promptTokens = 0;
  std::size_t replyTokens = 0;
  std::string refusal;  ///< Its words for why it does not answer.
};

/// Keeps the counts, because a refusal is billed too.
Completion asRefusal(Completion completion, std::string_view why) {
  completion.outcome = Outcome::Failed;
  const std::string quote = oneLine(why);
  completion.text = fmt::format("it refused to answer{}. Try another model.",
                                quote.empty() ? "" : " (" + quote + ")");
  return completion;
}

class ServerClient : public LlmClient {
 public:
  ServerClient(const LlmSettings& settings, std::string model, Endpoint endpoint)
      : spec_(oneLine(settings.spec)),
        model_(std::move(model)),
        endpoint_(std::move(endpoint)),
        effort_(settings.effort) {
    endpoint_.timeout = settings.timeout;
  }

  std::string description() const override { return spec_ + " at " + endpoint_.url.shown(); }

  bool isHosted() const override { return endpoint_.url.text().starts_with("https:"); }

  Completion complete(const Prompt& prompt, const Sampling& sampling) override {
    return persist(sampling, [&] {
      return completionOf(postJson(endpoint_, request(prompt, sampling).dump()), prompt);
    });
  }

  Completion stream(const Prompt& prompt, const Sampling& sampling,
                    const TextSink& onText) override {
    return persist(sampling, [&] {
      Json streamed = request(prompt, sampling);
      askForStream(streamed);
      return readStream(streamed.dump(), prompt, onText);
    });
  }

 protected:
  virtual void askForStream(Json& request) const { request["stream"] = true; }

  /// Empty if none is to be sent.
  const std::string& effort() const { return effort_; }
  bool giveUpEffort() { return !std::exchange(effort_, "").empty(); }

 private:
  // Every model that takes a limit at all takes this one.
  static constexpr std::size_t kModestReplyTokens = 4096;

  virtual Json requestFor(const Prompt& prompt, const Sampling& sampling) const = 0;
  /// Nothing if the reply is not of this API.
  virtual std::optional<Completion> completionIn(const Json& reply, const Prompt& prompt) const = 0;
  virtual StreamEvent readEvent(const Json& event) const = 0;
  /// Leaves out, from now on, an option that the server rejects. False if there is none to drop.
  virtual bool giveUpOptionNamedIn(std::string_view complaint) = 0;
  /// Changes, from now on, an option that may have left a reply empty. False if there is none.
  virtual bool adaptToSilence() { return false; }

  Completion persist(const Sampling& sampling, const std::function<Completion()>& attempt) {
    for (Completion silent;;) {
      try {
        Completion completion = attempt();
        completion.promptTokens += silent.promptTokens;
        completion.replyTokens += silent.replyTokens;
        const bool isSilent = completion.outcome == Outcome::Complete && completion.text.empty();
        if (!isSilent || !adaptToSilence()) return completion;
        silent = std::move(completion);
      } catch (const HttpError& error) {
        if (auto completion = afterRejection(error, sampling)) return std::move(*completion);
      }
    }
  }

  /// Nothing if a changed request may succeed.
  std::optional<Completion> afterRejection(const HttpError& error, const Sampling& sampling) {
    const std::string complaint = toLower(error.what());
    const bool isRejected = error.kind() == HttpError::Kind::Passing &&
                            (error.status() == 400 || error.status() == 422);
    if (isRejected && mentions(complaint, {"output limit was reached"}))
      return Completion{Outcome::CutOff};
    // Some servers count the reply's allowance as a part of the context.
    const bool isTooLong = meansPromptTooLong(error.status(), complaint);
    if (isRejected && (isTooLong || meansAllowanceTooHigh(complaint)) &&
        sampling.replyTokens > kModestReplyTokens && std::exchange(takesLongReplies_, false))
      return std::nullopt;
    if (isTooLong) return Completion{Outcome::PromptTooLong};
    if (isRejected && giveUpOptionNamedIn(complaint)) return std::nullopt;
    return failure(error);
  }

  Json request(const Prompt& prompt, Sampling sampling) const {
    if (!takesLongReplies_)
      sampling.replyTokens = std::min(sampling.replyTokens, kModestReplyTokens);
    Json whole = requestFor(prompt, sampling);
    whole["model"] = validUtf8(model_);
    return whole;
  }

  Completion readStream(const std::string& request, const Prompt& prompt,
                        const TextSink& onText) const {
    WordRelay relay([this](std::string_view text) { return withoutSecrets(text, endpoint_); },
                    onText);
    StreamEvent all;
    std::string complaint;
    std::string line;
    const auto takeLine = [&] {
      const Json event = eventIn(std::exchange(line, ""));
      complaint += textAt(event, "/error/message") + textAt(event, "/error");
      const StreamEvent next = readEvent(event);
      relay.add(next.text);
      all.text += next.text;
      all.refusal += next.refusal;
      if (!next.ending.empty()) all.ending = next.ending;
      all.promptTokens = std::max(all.promptTokens, next.promptTokens);
      all.replyTokens = std::max(all.replyTokens, next.replyTokens);
    };
    const std::string body = postJson(endpoint_, request, [&](std::string_view piece) {
      for (const char c : piece) c == '\n' ? takeLine() : line.push_back(c);
    });
    takeLine();
    if (!complaint.empty())
      return {Outcome::Failed, "it reported: " + withoutSecrets(oneLine(complaint), endpoint_)};
    const bool isUnstreamed = all.text.empty() && all.refusal.empty() && !eventIn(body).is_null();
    if (isUnstreamed) {
      Completion whole = completionOf(body, prompt);
      if (whole.outcome == Outcome::Complete || whole.outcome == Outcome::CutOff)
        onText(whole.text);
      return whole;
    }
    if (all.ending.empty() && !hasSubstring(body, "[DONE]"))
      return {Outcome::Failed, "its reply broke off. Check the server's log, and --llm-url."};
    const bool isCutOff =
        isOneOf(all.ending, {"length", "max_tokens", "model_context_window_exceeded"});
    Completion completion{isCutOff ? Outcome::CutOff : Outcome::Complete,
                          withoutSecrets(all.text, endpoint_), all.promptTokens, all.replyTokens};
    if (!all.refusal.empty() || isOneOf(all.ending, {"content_filter", "refusal"}))
      return asRefusal(completion, withoutSecrets(all.refusal, endpoint_));
    relay.finish();
    return completion;
  }

  Completion completionOf(const std::string& body, const Prompt& prompt) const {
    const Json reply = Json::parse(withoutDeepNesting(body), nullptr, /*allow_exceptions=*/false);
    if (auto completion = completionIn(reply, prompt)) {
      completion->text = withoutSecrets(completion->text, endpoint_);
      return std::move(*completion);
    }
    return {Outcome::Failed,
            "the server's reply is not a chat completion. Check that --llm-url "
            "and the provider in --llm belong together."};
  }

  static bool meansPromptTooLong(int status, std::string_view complaint) {
    return status == 413 ||
           (status == 400 &&
            mentions(complaint, {"context length", "context size", "context window",
                                 "context limit", "maximum model length", "prompt is too long"}));
  }

  static bool meansAllowanceTooHigh(std::string_view complaint) {
    return mentions(complaint, {"max_tokens", "max_completion_tokens"}) &&
           mentions(complaint, {"too large", "at most", "maximum", "less than", "range"});
  }

  static Completion failure(const HttpError& error) {
    std::string_view cause = error.what();
    if (cause.ends_with('.')) cause.remove_suffix(1);
    const bool timedOut = error.kind() == HttpError::Kind::TimedOut;
    return {error.kind() == HttpError::Kind::Permanent ? Outcome::Unavailable : Outcome::Failed,
            fmt::format("{}. {}", cause,
                        timedOut ? "Raise --llm-timeout if it is merely slow." : error.remedy())};
  }

  std::string spec_;
  std::string model_;
  Endpoint endpoint_;
  std::string effort_;
  bool takesLongReplies_ = true;
};

/// "Compatible" servers disagree about options. This starts with what most of them accept, and
/// learns the rest from their complaints.
class OpenAiClient : public ServerClient {
 public:
  using ServerClient::ServerClient;

 private:
  Json requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    Json request = {{"messages", messagesOf(prompt)}};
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

  std::optional<Completion> completionIn(const Json& reply, const Prompt& prompt) const override {
    if (!reply.contains(Json::json_pointer("/choices/0/message"))) return std::nullopt;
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

  void askForStream(Json& request) const override {
    ServerClient::askForStream(request);
    if (takesStreamOptions_) request["stream_options"] = {{"include_usage", true}};
  }

  StreamEvent readEvent(const Json& event) const override {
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
  static std::string refusalIn(const Json& message) {
    const std::string category = textAt(message, "/stop_details/category");
    const std::string explanation = textAt(message, "/stop_details/explanation");
    return category + (category.empty() || explanation.empty() ? "" : ": ") + explanation;
  }

  /// Without a temperature, which recent models reject.
  Json requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    Json request = {{"system", prompt.instructions},
                    {"messages", turnsOf(prompt)},
                    {"max_tokens", sampling.replyTokens}};
    if (!effort().empty()) request["output_config"]["effort"] = effort();
    if (takesSchema_ && !prompt.names.empty()) {
      request["output_config"]["format"] = {{"type", "json_schema"},
                                            {"schema", replySchema(prompt, SchemaStyle::Plain)}};
    }
    return request;
  }

  std::optional<Completion> completionIn(const Json& reply,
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

  StreamEvent readEvent(const Json& event) const override {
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
  static Json thinkFor(const std::string& effort) {
    if (effort.empty()) return nullptr;
    return effort == "low" ? Json(false) : Json(effort);
  }

  Json requestFor(const Prompt& prompt, const Sampling& sampling) const override {
    // The context follows the budget and not each prompt, since every change reloads the model.
    Json request = {{"messages", messagesOf(prompt)},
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

  std::optional<Completion> completionIn(const Json& reply,
                                         const Prompt& /*prompt*/) const override {
    if (!reply.contains("message")) return std::nullopt;
    const bool isCutOff = textAt(reply, "/done_reason") == "length";
    return Completion{.outcome = isCutOff ? Outcome::CutOff : Outcome::Complete,
                      .text = textAt(reply, "/message/content"),
                      .promptTokens = countAt(reply, "/prompt_eval_count"),
                      .replyTokens = countAt(reply, "/eval_count")};
  }

  StreamEvent readEvent(const Json& event) const override {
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
  Json think_;  ///< Null if none is to be sent.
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
