#include "prompts/advisor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "prompts/ballot.h"
#include "prompts/consultation.h"
#include "prompts/screening.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

// The instructions, and a little source for one candidate.
constexpr std::size_t kFewestPromptTokens = 1000;
// Enough for the screening question to be one whole page.
constexpr std::size_t kScreeningTokens = 2000;

LlmSettings checked(LlmSettings settings) {
  if (settings.samples < 1) throw Error("--llm-samples is below 1", "Give 1 or more.");
  if (settings.timeout.count() < 1) throw Error("--llm-timeout is below 1", "Give 1 or more.");
  if (settings.promptTokens < kFewestPromptTokens) {
    throw Error("--llm-tokens leaves no room for source code",
                fmt::format("Give {} or more.", kFewestPromptTokens));
  }
  return settings;
}

std::size_t expectedTokens(std::span<const Question> questions) {
  std::size_t tokens = 0;
  for (const Question& question : questions) tokens += question.expectedTokens();
  return tokens;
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
          a.invalidMethods + b.invalidMethods,
          a.unanswered + b.unanswered,
          a.failedScreenings + b.failedScreenings};
}

class Advisor::Session {
 public:
  Session(const LlmSettings& settings, KnownNames names, Store& store, Reporter reporter)
      : settings_(settings),
        names_(std::move(names)),
        reporter_(std::move(reporter)),
        consultation_(settings, store, usage_) {}

  std::vector<Opinion> judge(std::span<const Briefing> briefings) {
    std::map<const Briefing*, std::vector<Ballot>> ballots;
    std::size_t finished = 0;
    std::size_t total = 0;
    const Consultation::Listener listener{
        .answered =
            [&](const Question& question, std::span<const NamedPick> mentions) {
              reporter_.progress("Asking the model", ++finished, total);
              auto ballot = ballotFrom(mentions, *question.briefing, question.page, names_, usage_);
              if (!ballot)
                return report(Setback::Discarded, *question.briefing,
                              "it named only code that was not offered.");
              ++usage_.answers;
              ballots[question.briefing].push_back(std::move(*ballot));
            },
        .failed = [&](const Question& question,
                      const std::string& cause) { reportFailure(*question.briefing, cause); }};
    std::vector<Question> questions = questionsAbout(briefings);
    total = questions.size();
    if (total > 0 && trust_ != Trust::None) consult(std::move(questions), listener);
    reporter_.progress("Asking the model", total, total);

    std::vector<Opinion> opinions(briefings.size());
    for (std::size_t i = 0; i < briefings.size() && trust_ != Trust::None; ++i)
      opinions[i] = opinionFrom(ballots[&briefings[i]]);
    return opinions;
  }

  /// An answer that names nothing of the made-up class proves nothing, and leaves the trust as it
  /// is.
  std::optional<Trust> screen() {
    if (hasScreened_) return trust_;
    const Briefing& briefing = screeningBriefing();
    std::vector<Question> questions;
    for (Page& page : writePages(briefing, kScreeningTokens, 0))
      questions.push_back({&briefing, std::move(page)});
    std::vector<Ballot> ballots;
    LlmUsage discarded;
    // It is paid on top of the budget, or a small budget would leave a model unscreened.
    const std::size_t tokensLeft = consultation_.setBudget(kScreeningTokens * 2);
    const std::size_t cachedBefore = usage_.cachedReplies;
    consultation_.ask(
        std::move(questions),
        {.answered =
             [&](const Question& question, std::span<const NamedPick> mentions) {
               hasScreened_ = true;
               if (auto ballot = ballotFrom(mentions, briefing, question.page, names_, discarded))
                 ballots.push_back(std::move(*ballot));
             },
         .failed = [&](const Question&,
                       const std::string& cause) { reportFailure(briefing, cause); }});
    usage_.cachedReplies = cachedBefore;
    consultation_.setBudget(tokensLeft);
    if (!hasScreened_) return std::nullopt;
    if (!ballots.empty()) {
      trust_ = trustAfter(opinionFrom(ballots));
    } else if (discarded.unknownClasses + discarded.infeasibleTargets > 0) {
      trust_ = Trust::None;
    }
    if (trust_ == Trust::None) {
      ++usage_.failedScreenings;
      reporter_.warn(fmt::format(
          "{} misjudged a screening question with a plain answer, so the static ranking stands. "
          "Try a more capable model, or give --llm-screening off.",
          description()));
    } else if (trust_ == Trust::Doubtful) {
      reporter_.warn(fmt::format(
          "{} missed the plain move in a screening question, so it may hide good suggestions. "
          "Try a more capable model, or compare with --llm off.",
          description()));
    }
    return trust_;
  }

  const std::vector<std::string>& openRequests() const { return consultation_.openRequests(); }
  const LlmUsage& usage() const { return usage_; }
  std::string description() const { return consultation_.description(); }

 private:
  enum class Setback : std::uint8_t { Failed, GaveUp, Discarded };

  std::vector<Question> questionsAbout(std::span<const Briefing> briefings) {
    std::vector<Question> questions;
    for (const Briefing& briefing : briefings) {
      for (int i = 0; i < settings_.samples && !briefing.candidates.empty(); ++i) {
        const int sample = (settings_.run * settings_.samples) + i;
        std::vector<Page> pages = writePages(briefing, settings_.promptTokens, sample);
        if (pages.empty()) {
          report(Setback::Failed, briefing,
                 fmt::format("the question does not fit in {} tokens. Raise --llm-tokens.",
                             settings_.promptTokens));
        }
        for (Page& page : pages) questions.push_back({&briefing, std::move(page), sample});
      }
    }
    std::ranges::stable_sort(questions, std::greater(),
                             [](const Question& one) { return one.briefing->promise; });
    return questions;
  }

  /// The first request goes alone. It shows whether the server works and which options it takes,
  /// and then the screening shows whether the others are worth their cost.
  void consult(std::vector<Question> questions, const Consultation::Listener& listener) {
    consultation_.setBudget(settings_.budget);
    const std::size_t unansweredBefore = usage_.unanswered;
    questions = consultation_.recall(std::move(questions), listener);
    announce(questions);
    const bool canAfford = questions.empty() || consultation_.affordable(questions) > 0;
    if (canAfford && !questions.empty()) {
      consultation_.ask({questions.front()}, listener);
      questions.erase(questions.begin());
    }
    if (settings_.screens && (canAfford || usage_.answers > 0)) screen();
    if (trust_ == Trust::None) return;
    consultation_.ask(std::move(questions), listener);
    const std::size_t left = usage_.unanswered - unansweredBefore;
    if (left > 0 && !settings_.batch) {
      reporter_.warn(fmt::format(
          "the budget of {} tokens left {} unasked, where the static ranking stands. Run the "
          "command again to go on, or raise --llm-budget.",
          settings_.budget, counted(left, "question")));
    }
  }

  void announce(std::span<const Question> questions) const {
    if (questions.size() < 2) return;
    const std::size_t paid = consultation_.affordable(questions);
    std::string text =
        fmt::format("{} for {} will take about {} tokens.", counted(questions.size(), "question"),
                    description(), expectedTokens(questions));
    if (paid < questions.size())
      text += fmt::format(" --llm-budget {} pays for about {}, the most promising first.",
                          settings_.budget, paid);
    reporter_.note(text);
  }

  void reportFailure(const Briefing& briefing, const std::string& cause) {
    const bool gaveUp = consultation_.hasGivenUp();
    report(gaveUp ? Setback::GaveUp : Setback::Failed, briefing,
           cause + (gaveUp ? " It is not asked again in this run." : ""));
  }

  /// Only the first setback of each kind is a warning; a project may have thousands of classes.
  void report(Setback setback, const Briefing& briefing, const std::string& cause) {
    const std::string message =
        &briefing == &screeningBriefing()
            ? fmt::format("no usable answer from {} to the screening question: {}", description(),
                          cause)
            : fmt::format("no usable answer from {} about {}, so the static ranking stands: {}",
                          description(), oneLine(briefing.host), cause);
    (reported_.insert(setback).second ? reporter_.warn : reporter_.detail)(message);
  }

  LlmSettings settings_;
  KnownNames names_;
  Reporter reporter_;
  LlmUsage usage_;
  Consultation consultation_;
  std::set<Setback> reported_;
  Trust trust_ = Trust::Full;
  bool hasScreened_ = false;
};

Advisor::Advisor(const LlmSettings& settings, KnownNames names, Store& store,
                 const Reporter& reporter)
    : session_(std::make_unique<Session>(checked(settings), std::move(names), store, reporter)) {}

Advisor::~Advisor() = default;

std::vector<Opinion> Advisor::judge(std::span<const Briefing> briefings) {
  return session_->judge(briefings);
}

std::optional<Trust> Advisor::screen() { return session_->screen(); }

const std::vector<std::string>& Advisor::openRequests() const { return session_->openRequests(); }

const LlmUsage& Advisor::usage() const { return session_->usage(); }

std::string Advisor::description() const { return session_->description(); }

}  // namespace rehome
