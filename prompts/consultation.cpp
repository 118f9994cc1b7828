#include "prompts/consultation.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/archive.h"
#include "support/collections.h"
#include "support/hash.h"
#include "support/os/workers.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kMostFailuresInARow = 3;
constexpr std::size_t kUsualReplyTokens = 250;
// The first sample is the model's likeliest answer; the others need room to disagree with it.
constexpr double kVotingTemperature = 0.7;
constexpr const char* kMalformed =
    "its reply is not the JSON that was asked for. Try a more capable model.";

/// Ollama answers one request at a time by default, so the others would time out in its queue.
unsigned jobsFor(const LlmSettings& settings) {
  constexpr unsigned kUsualJobs = 4;
  if (settings.jobs != 0) return settings.jobs;
  return settings.spec.starts_with("ollama:") ? 1 : kUsualJobs;
}

}  // namespace

std::size_t Question::expectedTokens() const {
  return page.prompt.estimatedTokens() + kUsualReplyTokens;
}

Consultation::Consultation(const LlmSettings& settings, Store& store, LlmUsage& usage)
    : settings_(settings),
      client_(settings.batch ? nullptr : makeLlmClient(settings)),
      store_(store),
      usage_(usage),
      tokensLeft_(settings.budget),
      promptTokens_(settings.promptTokens),
      replyTokens_(client_ ? firstReplyTokens(settings, *client_) : 0) {}

std::vector<Question> Consultation::recall(std::vector<Question> questions,
                                           const Listener& listener) {
  std::erase_if(questions, [&](const Question& question) {
    return settings_.batch ? answerFromBatch(question, listener)
                           : answerFromCache(question, listener);
  });
  return questions;
}

void Consultation::ask(std::vector<Question> questions, const Listener& listener) {
  while (!questions.empty()) {
    questions = recall(shrunk(std::move(questions), listener), listener);
    const std::size_t paid = affordable(questions);
    usage_.unanswered += questions.size() - paid;
    keepFirst(questions, paid);
    if (settings_.batch) return collect(questions);
    questions = send(std::move(questions), listener);
  }
}

std::size_t Consultation::affordable(std::span<const Question> questions) const {
  std::size_t count = 0;
  for (std::size_t tokens = 0; count < questions.size(); ++count) {
    tokens += questions[count].expectedTokens();
    if (tokens > tokensLeft_) break;
  }
  return count;
}

bool Consultation::hasGivenUp() const {
  return isUnavailable_ || failuresInARow_ >= kMostFailuresInARow;
}

std::string Consultation::description() const {
  return client_ ? client_->description() : oneLine(settings_.spec) + " in a batch";
}

/// A failed line leaves its question open, so that the next batch asks it again.
bool Consultation::answerFromBatch(const Question& question, const Listener& listener) {
  const Prompt& prompt = question.page.prompt;
  const BatchReply* reply = lookUp(*settings_.batch, batchIdOf(prompt, question.sample));
  if (reply == nullptr) return false;
  const auto mentions = parseRatedReply(reply->text);
  if (!mentions) {
    listener.failed(question, reply->failure.empty()
                                  ? kMalformed
                                  : "its line holds an error: " + reply->failure);
    return false;
  }
  countRequest(usage_, prompt,
               {.text = reply->text,
                .promptTokens = reply->promptTokens,
                .replyTokens = reply->replyTokens});
  listener.answered(question, *mentions);
  return true;
}

/// The cache holds raw replies, so every run checks them anew.
bool Consultation::answerFromCache(const Question& question, const Listener& listener) {
  const auto mentions =
      parseRatedReply(store_.load(Store::Table::Replies, cacheKeyFor(question)).value_or(""));
  if (!mentions) return false;
  ++usage_.cachedReplies;
  listener.answered(question, *mentions);
  return true;
}

void Consultation::collect(std::span<const Question> questions) {
  const std::string_view model =
      trim(std::string_view(settings_.spec).substr(settings_.spec.find(':') + 1));
  for (const Question& question : questions) {
    // Copies of a class give the same request, and a batch must hold each id once.
    std::string request = batchRequest(question.page.prompt, question.sample, model);
    if (!contains(openRequests_, request)) openRequests_.push_back(std::move(request));
    tokensLeft_ -= question.expectedTokens();
    ++usage_.unanswered;
  }
}

std::vector<Question> Consultation::send(std::vector<Question> questions,
                                         const Listener& listener) {
  std::vector<Question> tooLong;
  const auto finish = [&](std::size_t i, const Attempt& outcome) {
    settle(questions[i], outcome, listener);
    if (outcome.result == Attempt::Result::TooLong) tooLong.push_back(std::move(questions[i]));
  };
  if (questions.size() == 1 || jobsFor(settings_) == 1 || hasGivenUp()) {
    for (std::size_t i = 0; i < questions.size(); ++i) finish(i, attempt(questions[i]));
    return tooLong;
  }
  // A worker starts as a copy of this process, so it knows all that the finished ones have taught.
  // Each request has a time limit of its own.
  const WorkerLimits limits{.processes = jobsFor(settings_),
                            .timeout = std::chrono::hours(24),
                            .mebibytes = std::numeric_limits<std::size_t>::max()};
  runInWorkers(
      questions.size(), limits, [&](std::size_t i) { return encode(attempt(questions[i])); },
      [&](std::size_t i, const JobResult& job) {
        finish(i, decode<Attempt>(job.bytes).value_or(
                      Attempt{.text = "its request " + job.failure + '.'}));
      });
  return tooLong;
}

Consultation::Attempt Consultation::attempt(const Question& question) {
  using Outcome = Completion::Outcome;
  using Result = Attempt::Result;
  Prompt prompt = question.page.prompt;
  if (hasGivenUp()) return {Result::Failed, lastFailure_};
  if (prompt.estimatedTokens() > promptTokens_) return {Result::TooLong};
  if (question.expectedTokens() > tokensLeft_) return {Result::OverBudget};

  LlmUsage used;
  std::size_t allowed = replyTokens_;
  for (bool wasReminded = false;;) {
    const Completion completion = client_->complete(
        prompt,
        {.replyTokens = allowed, .temperature = question.sample == 0 ? 0 : kVotingTemperature});
    countRequest(used, prompt, completion);
    switch (completion.outcome) {
      case Outcome::Unavailable: return {Result::Unavailable, completion.text, used};
      case Outcome::Failed: return {Result::Failed, completion.text, used};
      case Outcome::PromptTooLong: return {Result::TooLong, "", used};
      case Outcome::CutOff:
        if (const auto more = moreReplyTokens(settings_, allowed)) {
          allowed = *more;
          continue;
        }
        return {Result::Failed,
                "its reply was cut off. Raise --llm-reply-tokens, or lower --llm-effort.", used,
                allowed};
      case Outcome::Complete: break;
    }
    if (parseRatedReply(completion.text)) return {Result::Answered, completion.text, used, allowed};
    if (std::exchange(wasReminded, true)) return {Result::Failed, kMalformed, used, allowed};
    addReminder(prompt);
  }
}

void Consultation::settle(const Question& question, const Attempt& outcome,
                          const Listener& listener) {
  using Result = Attempt::Result;
  usage_ = usage_ + outcome.usage;
  replyTokens_ = std::max(replyTokens_, outcome.replyTokens);
  tokensLeft_ -= std::min(tokensLeft_, outcome.usage.promptTokens + outcome.usage.replyTokens);
  switch (outcome.result) {
    case Result::Answered:
      failuresInARow_ = 0;
      store_.save(Store::Table::Replies, cacheKeyFor(question), outcome.text);
      listener.answered(question, parseRatedReply(outcome.text).value_or(std::vector<NamedPick>()));
      return;
    case Result::TooLong:
      if (outcome.usage.requests > 0)
        promptTokens_ = std::min(promptTokens_, question.page.prompt.estimatedTokens() * 2 / 3);
      return;
    case Result::OverBudget: ++usage_.unanswered; return;
    case Result::Unavailable: isUnavailable_ = true; break;
    case Result::Failed: ++failuresInARow_; break;
  }
  lastFailure_ = outcome.text;
  listener.failed(question, outcome.text);
}

/// Divides the pages that are longer than the model has proved to take.
std::vector<Question> Consultation::shrunk(std::vector<Question> questions,
                                           const Listener& listener) const {
  std::vector<Question> fitting;
  for (Question& question : questions) {
    if (question.page.prompt.estimatedTokens() <= promptTokens_) {
      fitting.push_back(std::move(question));
      continue;
    }
    std::vector<Page> pages =
        writePages(*question.briefing, question.page.candidates, promptTokens_, question.sample);
    const auto fits = [&](const Page& page) {
      return page.prompt.estimatedTokens() <= promptTokens_;
    };
    if (pages.empty() || !allOf(pages, fits)) {
      listener.failed(question,
                      "the question is too long for its context. Give the model a longer one, or "
                      "raise --llm-tokens.");
      continue;
    }
    for (Page& page : pages)
      fitting.push_back({question.briefing, std::move(page), question.sample});
  }
  return fitting;
}

/// A hash, since a command's spec may hold a key.
std::string Consultation::cacheKeyFor(const Question& question) const {
  const Prompt& prompt = question.page.prompt;
  const Hash model = hashOf(settings_.spec + '\n' + settings_.effort,
                            hashOf(client_->description(), question.sample));
  return toHex(hashOf(prompt.question, hashOf(prompt.instructions, model)));
}

}  // namespace rehome
