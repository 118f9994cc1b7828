#include "prompts/clients/server_client.h"

#include <fmt/core.h>

#include <algorithm>

#include "prompts/reply.h"
#include "support/collections.h"
#include "support/json_text.h"

namespace rehome {
namespace {

/// A line of server-sent events, or of one JSON object a line. Null for any other.
ServerJson eventIn(std::string_view line) {
  if (line.starts_with("data:")) line.remove_prefix(5);
  ServerJson event =
      ServerJson::parse(withoutDeepNesting(line), nullptr, /*allow_exceptions=*/false);
  return event.is_object() ? event : ServerJson();
}

bool meansPromptTooLong(int status, std::string_view complaint) {
  return status == 413 ||
         (status == 400 &&
          mentions(complaint, {"context length", "context size", "context window", "context limit",
                               "maximum model length", "prompt is too long"}));
}

bool meansAllowanceTooHigh(std::string_view complaint) {
  return mentions(complaint, {"max_tokens", "max_completion_tokens"}) &&
         mentions(complaint, {"too large", "at most", "maximum", "less than", "range"});
}

Completion failure(const HttpError& error) {
  std::string_view cause = error.what();
  if (cause.ends_with('.')) cause.remove_suffix(1);
  const bool timedOut = error.kind() == HttpError::Kind::TimedOut;
  return {error.kind() == HttpError::Kind::Permanent ? Completion::Outcome::Unavailable
                                                     : Completion::Outcome::Failed,
          fmt::format("{}. {}", cause,
                      timedOut ? "Raise --llm-timeout if it is merely slow." : error.remedy())};
}

}  // namespace

std::string textAt(const ServerJson& json, const char* place) {
  const ServerJson::json_pointer pointer(place);
  return json.contains(pointer) && json[pointer].is_string() ? json[pointer] : ServerJson("");
}

std::string contentAt(const ServerJson& json, const char* place) {
  const ServerJson::json_pointer pointer(place);
  if (!json.contains(pointer) || !json[pointer].is_array()) return textAt(json, place);
  std::string text;
  for (const ServerJson& part : json[pointer]) {
    if (textAt(part, "/type") == "text") text += textAt(part, "/text");
  }
  return text;
}

std::size_t countAt(const ServerJson& json, const char* place) {
  const ServerJson::json_pointer pointer(place);
  return json.contains(pointer) && json[pointer].is_number_unsigned()
             ? json[pointer].get<std::size_t>()
             : 0;
}

bool mentions(std::string_view complaint, std::initializer_list<std::string_view> phrases) {
  return anyOf(phrases, [&](std::string_view phrase) { return hasSubstring(complaint, phrase); });
}

Completion asRefusal(Completion completion, std::string_view why) {
  completion.outcome = Completion::Outcome::Failed;
  const std::string quote = oneLine(why);
  completion.text = fmt::format("it refused to answer{}. Try another model.",
                                quote.empty() ? "" : " (" + quote + ")");
  return completion;
}

Completion ServerClient::complete(const Prompt& prompt, const Sampling& sampling) {
  return persist(sampling, [&] {
    return completionOf(postJson(endpoint_, request(prompt, sampling).dump()), prompt);
  });
}

Completion ServerClient::stream(const Prompt& prompt, const Sampling& sampling,
                                const TextSink& onText) {
  return persist(sampling, [&] {
    ServerJson streamed = request(prompt, sampling);
    askForStream(streamed);
    return readStream(streamed.dump(), prompt, onText);
  });
}

Completion ServerClient::persist(const Sampling& sampling,
                                 const std::function<Completion()>& attempt) {
  for (Completion silent;;) {
    try {
      Completion completion = attempt();
      completion.promptTokens += silent.promptTokens;
      completion.replyTokens += silent.replyTokens;
      const bool isSilent =
          completion.outcome == Completion::Outcome::Complete && completion.text.empty();
      if (!isSilent || !adaptToSilence()) return completion;
      silent = std::move(completion);
    } catch (const HttpError& error) {
      if (auto completion = afterRejection(error, sampling)) return std::move(*completion);
    }
  }
}

std::optional<Completion> ServerClient::afterRejection(const HttpError& error,
                                                       const Sampling& sampling) {
  const std::string complaint = toLower(error.what());
  const bool isRejected =
      error.kind() == HttpError::Kind::Passing && (error.status() == 400 || error.status() == 422);
  if (isRejected && mentions(complaint, {"output limit was reached"}))
    return Completion{Completion::Outcome::CutOff};
  // Some servers count the reply's allowance as a part of the context.
  const bool isTooLong = meansPromptTooLong(error.status(), complaint);
  if (isRejected && (isTooLong || meansAllowanceTooHigh(complaint)) &&
      sampling.replyTokens > kModestReplyTokens && std::exchange(takesLongReplies_, false))
    return std::nullopt;
  if (isTooLong) return Completion{Completion::Outcome::PromptTooLong};
  if (isRejected && giveUpOptionNamedIn(complaint)) return std::nullopt;
  return failure(error);
}

ServerJson ServerClient::request(const Prompt& prompt, Sampling sampling) const {
  if (!takesLongReplies_) sampling.replyTokens = std::min(sampling.replyTokens, kModestReplyTokens);
  ServerJson whole = requestFor(prompt, sampling);
  whole["model"] = validUtf8(model_);
  return whole;
}

Completion ServerClient::readStream(const std::string& request, const Prompt& prompt,
                                    const TextSink& onText) const {
  WordRelay relay([this](std::string_view text) { return withoutSecrets(text, endpoint_); },
                  onText);
  StreamEvent all;
  std::string complaint;
  std::string line;
  const auto takeLine = [&] {
    const ServerJson event = eventIn(std::exchange(line, ""));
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
    return {Completion::Outcome::Failed,
            "it reported: " + withoutSecrets(oneLine(complaint), endpoint_)};
  const bool isUnstreamed = all.text.empty() && all.refusal.empty() && !eventIn(body).is_null();
  if (isUnstreamed) {
    Completion whole = completionOf(body, prompt);
    if (whole.outcome == Completion::Outcome::Complete ||
        whole.outcome == Completion::Outcome::CutOff)
      onText(whole.text);
    return whole;
  }
  if (all.ending.empty() && !hasSubstring(body, "[DONE]"))
    return {Completion::Outcome::Failed,
            "its reply broke off. Check the server's log, and --llm-url."};
  const bool isCutOff =
      isOneOf(all.ending, {"length", "max_tokens", "model_context_window_exceeded"});
  Completion completion{isCutOff ? Completion::Outcome::CutOff : Completion::Outcome::Complete,
                        withoutSecrets(all.text, endpoint_), all.promptTokens, all.replyTokens};
  if (!all.refusal.empty() || isOneOf(all.ending, {"content_filter", "refusal"}))
    return asRefusal(completion, withoutSecrets(all.refusal, endpoint_));
  relay.finish();
  return completion;
}

Completion ServerClient::completionOf(const std::string& body, const Prompt& prompt) const {
  const ServerJson reply =
      ServerJson::parse(withoutDeepNesting(body), nullptr, /*allow_exceptions=*/false);
  if (auto completion = completionIn(reply, prompt)) {
    completion->text = withoutSecrets(completion->text, endpoint_);
    return std::move(*completion);
  }
  return {Completion::Outcome::Failed,
          "the server's reply is not a chat completion. Check that --llm-url "
          "and the provider in --llm belong together."};
}

}  // namespace rehome
