#include "prompts/consultation.h"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "support/hash.h"

namespace rehome {
namespace {

using Outcome = Completion::Outcome;

constexpr int kMostFailuresInARow = 3;
constexpr std::size_t kReplyTokens = 1024;
// Hidden reasoning spends the same allowance as the reply.
constexpr std::size_t kReplyTokensAfterCutOff = 4096;
// The first sample is the model's likeliest answer; the others need room to disagree with it.
constexpr double kVotingTemperature = 0.7;

}  // namespace

Consultation::Consultation(const LlmSettings& settings, Store& store, LlmUsage& usage)
    : settings_(settings),
      client_(makeLlmClient(settings)),
      store_(store),
      usage_(usage),
      promptTokens_(settings.promptTokens),
      replyTokens_(kReplyTokens) {}

std::variant<Answer, NoAnswer> Consultation::ask(const Question& question, int sample) {
  // The key comes from the prompt at its full size, so that it does not depend on earlier requests.
  const auto prompt = writePrompt(question, settings_.promptTokens, sample);
  if (!prompt) {
    return NoAnswer{fmt::format("the question does not fit in {} tokens. Raise --llm-tokens.",
                                settings_.promptTokens)};
  }
  const std::string key = cacheKeyFor(*prompt, sample);
  if (auto answer = cached(key, question)) return std::move(*answer);
  if (hasGivenUp()) return lastFailure_;

  auto result = askModel(question, sample, key);
  if (const auto* failure = std::get_if<NoAnswer>(&result)) {
    lastFailure_ = *failure;
    ++failuresInARow_;
  } else {
    failuresInARow_ = 0;
  }
  return result;
}

bool Consultation::hasGivenUp() const {
  return isUnavailable_ || failuresInARow_ >= kMostFailuresInARow;
}

std::variant<Answer, NoAnswer> Consultation::askModel(const Question& question, int sample,
                                                      const std::string& cacheKey) {
  bool remind = false;
  std::size_t replyTokens = replyTokens_;
  for (std::size_t budget = promptTokens_; auto prompt = writePrompt(question, budget, sample);) {
    if (remind) addReminder(*prompt);
    const Completion completion = complete(
        *prompt, {.replyTokens = replyTokens, .temperature = sample == 0 ? 0 : kVotingTemperature});
    switch (completion.outcome) {
      case Outcome::Unavailable: isUnavailable_ = true; return NoAnswer{completion.text};
      case Outcome::Failed: return NoAnswer{completion.text};
      case Outcome::PromptTooLong: budget = prompt->estimatedTokens() * 2 / 3; continue;
      case Outcome::CutOff:
        if (std::exchange(replyTokens, kReplyTokensAfterCutOff) == kReplyTokens) continue;
        return NoAnswer{"its reply was cut off. Try a model that reasons at less length."};
      case Outcome::Complete: break;
    }
    if (auto mentions = parseReply(completion.text)) {
      promptTokens_ = budget;
      replyTokens_ = replyTokens;
      store_.save(Store::Table::Replies, cacheKey,
                  fmt::format("{}\n{}", prompt->names.size(), completion.text));
      return Answer{.mentions = std::move(*mentions), .offersShown = prompt->names.size()};
    }
    if (std::exchange(remind, true)) {
      return NoAnswer{"its reply is not the JSON that was asked for. Try a more capable model."};
    }
  }
  return NoAnswer{"the question is too long for its context. Give the model a longer one."};
}

Completion Consultation::complete(const Prompt& prompt, const Sampling& sampling) {
  Completion completion = client_->complete(prompt, sampling);
  countRequest(usage_, prompt, completion);
  return completion;
}

/// A hash, since a command's spec may hold a key.
std::string Consultation::cacheKeyFor(const Prompt& prompt, int sample) const {
  const Hash model = hashOf(settings_.spec, hashOf(client_->description(), sample));
  return toHex(hashOf(prompt.question, hashOf(prompt.instructions, model)));
}

/// An entry is the number of offers shown and then the raw reply, so every run checks it anew.
std::optional<Answer> Consultation::cached(const std::string& key, const Question& question) {
  const auto entry = store_.load(Store::Table::Replies, key);
  if (!entry) return std::nullopt;
  std::size_t shown = 0;
  const char* end = entry->data() + entry->size();
  auto mentions = parseReply({std::from_chars(entry->data(), end, shown).ptr, end});
  if (!mentions || shown == 0 || shown > question.offers.size()) return std::nullopt;
  ++usage_.cachedReplies;
  return Answer{.mentions = std::move(*mentions), .offersShown = shown};
}

}  // namespace rehome
