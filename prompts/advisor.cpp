#include "prompts/advisor.h"

#include <fmt/core.h>

#include <cstdint>
#include <set>

#include "prompts/ballot.h"
#include "prompts/consultation.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

// The instructions, and a little source for one candidate.
constexpr std::size_t kFewestPromptTokens = 1000;

LlmSettings checked(LlmSettings settings) {
  if (settings.samples < 1) throw Error("--llm-samples is below 1", "Give 1 or more.");
  if (settings.timeout.count() < 1) throw Error("--llm-timeout is below 1", "Give 1 or more.");
  if (settings.promptTokens < kFewestPromptTokens) {
    throw Error("--llm-tokens leaves no room for source code",
                fmt::format("Give {} or more.", kFewestPromptTokens));
  }
  return settings;
}

}  // namespace

LlmUsage operator+(const LlmUsage& a, const LlmUsage& b) {
  return {a.answers + b.answers,
          a.requests + b.requests,
          a.cachedReplies + b.cachedReplies,
          a.promptTokens + b.promptTokens,
          a.replyTokens + b.replyTokens,
          a.unknownClasses + b.unknownClasses,
          a.infeasibleTargets + b.infeasibleTargets,
          a.invalidMethods + b.invalidMethods};
}

class Advisor::Session {
 public:
  Session(const LlmSettings& settings, KnownNames names, Store& store, Reporter reporter)
      : samples_(settings.samples),
        firstSample_(settings.run * settings.samples),
        names_(std::move(names)),
        reporter_(std::move(reporter)),
        consultation_(settings, store, usage_) {}

  std::optional<Opinion> ask(const Question& question) {
    if (question.offers.empty()) return Opinion();
    std::vector<Opinion> ballots;
    std::optional<NoAnswer> failure;
    for (int sample = 0; sample < samples_; ++sample) {
      auto result = consultation_.ask(question, firstSample_ + sample);
      if (const auto* answer = std::get_if<Answer>(&result)) {
        if (auto ballot = ballotOf(*answer, question)) ballots.push_back(std::move(*ballot));
      } else if (!failure) {
        failure = std::get<NoAnswer>(std::move(result));
      }
    }
    usage_.answers += ballots.size();

    if (auto opinion = vote(ballots)) return opinion;
    if (failure) {
      const bool gaveUp = consultation_.hasGivenUp();
      report(gaveUp ? Setback::GaveUp : Setback::Failed, question,
             failure->cause + (gaveUp ? " It is not asked again in this run." : ""));
    } else if (ballots.empty()) {
      report(Setback::Discarded, question, "it named only code that was not offered.");
    } else {
      report(Setback::Undecided, question, "its samples reached no majority.");
    }
    return std::nullopt;
  }

  const LlmUsage& usage() const { return usage_; }
  std::string description() const { return consultation_.description(); }

 private:
  enum class Setback : std::uint8_t { Failed, GaveUp, Discarded, Undecided };

  std::optional<Opinion> ballotOf(const Answer& answer, Question question) {
    question.offers = question.offers.first(answer.offersShown);
    return ballotFrom(answer.mentions, question, names_, usage_);
  }

  /// Only the first setback of each kind is a warning; a project may have thousands of classes.
  void report(Setback setback, const Question& question, const std::string& cause) {
    const Offer& subject = question.offersMethods() ? *question.host : *question.method;
    const std::string message =
        fmt::format("no usable answer from {} about {}, so the static ranking stands: {}",
                    description(), oneLine(subject.name), cause);
    (reported_.insert(setback).second ? reporter_.warn : reporter_.detail)(message);
  }

  int samples_;
  int firstSample_;
  KnownNames names_;
  Reporter reporter_;
  LlmUsage usage_;
  Consultation consultation_;
  std::set<Setback> reported_;
};

Advisor::Advisor(const LlmSettings& settings, KnownNames names, Store& store,
                 const Reporter& reporter)
    : session_(std::make_unique<Session>(checked(settings), std::move(names), store, reporter)) {}

Advisor::~Advisor() = default;

std::optional<Opinion> Advisor::rankMethods(const MethodQuestion& question) {
  return session_->ask({.host = &question.host, .offers = question.methods});
}

std::optional<Opinion> Advisor::rankTargets(const TargetQuestion& question) {
  return session_->ask(
      {.host = &question.host, .method = &question.method, .offers = question.targets});
}

std::optional<Opinion> Advisor::rankFragments(const FragmentQuestion& question) {
  return session_->ask(
      {.host = &question.function, .offers = question.fragments, .asksForNames = true});
}

std::optional<Opinion> Advisor::rankHints(const HintQuestion& question) {
  return session_->ask({.host = &question.file,
                        .offers = question.hints,
                        .asksForNames = true,
                        .offersEdits = true});
}

const LlmUsage& Advisor::usage() const { return session_->usage(); }

std::string Advisor::description() const { return session_->description(); }

}  // namespace rehome
