#include "prompts/conversation.h"

#include <fmt/core.h>

#include <cctype>
#include <optional>

#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

using Outcome = Completion::Outcome;

constexpr std::string_view kChatInstructions =
#include "texts/chat.prompt.inc"
    ;

constexpr double kChatTemperature = 0.2;
constexpr std::size_t kLeastFactTokens = 80;
// The earlier exchanges get this fraction of a prompt at most, and so does the question.
constexpr std::size_t kShares = 4;

std::string factsWithin(std::size_t room, std::span<const Offer> facts) {
  std::string text;
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const std::string heading =
        asData(fmt::format("## {}\n{}", oneLine(facts[i].name), oneLine(facts[i].evidence)));
    const std::size_t frame = estimateTokens(heading) + kLeastFactTokens;
    if (room < frame) break;
    // Each may take twice an even share, so what has to be cut is the least relevant.
    const std::size_t share = (room - frame) / ((facts.size() - i + 1) / 2);
    const std::string part = fmt::format("{}\n```\n{}\n```\n", trim(heading),
                                         sourceOf(facts[i], share + (kLeastFactTokens / 2)));
    room -= std::min(room, estimateTokens(part));
    text += part;
  }
  return text;
}

/// Then nothing has been shown, and the question can be asked again.
bool endedWhileThinking(const Completion& completion) {
  const std::string_view text = trim(completion.text);
  return completion.outcome == Outcome::CutOff &&
         (text.empty() || (text.starts_with("<think>") && !hasSubstring(text, "</think>")));
}

bool isNumber(std::string_view word) {
  return !word.empty() && allOf(word, [](unsigned char c) { return std::isdigit(c) != 0; });
}

/// No option, path or command line can pass for a name.
bool namesOnlyWhatWasShown(std::string_view proposal, std::string_view shown,
                           const KnownNames& known) {
  const auto wasShown = [&](std::string_view name) {
    return isIdentifier(name) && known.isIdentifier(name) && hasSubstring(shown, name);
  };
  const auto words = split(proposal, " ");
  return isIdentifier(words.front()) && allOf(std::span(words).subspan(1), [&](auto word) {
           return word == "to" || isNumber(word) || allOf(split(word, "::"), wasShown);
         });
}

}  // namespace

Conversation::Conversation(const LlmSettings& settings)
    : client_(makeLlmClient(settings)),
      settings_(settings),
      replyTokens_(firstReplyTokens(settings, *client_)) {}

std::string Conversation::lastQuestion() const {
  return history_.empty() ? "" : history_.back().question;
}

Prompt Conversation::promptFor(const std::string& message, std::span<const Offer> facts,
                               std::size_t tokens) const {
  Prompt prompt{.instructions = std::string(kChatInstructions), .question = message};
  std::size_t room = tokens / kShares;
  for (auto past = history_.rbegin(); past != history_.rend(); ++past) {
    const std::size_t size = estimateTokens(past->question) + estimateTokens(past->answer);
    if (size > room) break;
    room -= size;
    prompt.earlier.insert(prompt.earlier.begin(), *past);
  }
  room = tokens - std::min(tokens, prompt.estimatedTokens() + kLeastFactTokens);
  prompt.question = fmt::format("# Facts\n{}\n# Question\n{}", factsWithin(room, facts), message);
  return prompt;
}

ChatAnswer Conversation::ask(const std::string& question, std::span<const Offer> facts,
                             const KnownNames& known, const TextSink& show) {
  constexpr std::size_t kMostEvents = 8;
  constexpr int kAttempts = 3;
  if (estimateTokens(question) > settings_.promptTokens / kShares)
    throw Error("the question leaves too little room for facts",
                "Shorten it, or raise --llm-tokens.");
  const auto recent = std::span(events_).last(std::min(kMostEvents, events_.size()));
  const std::string message =
      asData(recent.empty() ? question : fmt::format("({})\n{}", join(recent, " "), question));
  // A name that the user brought up is not the model's invention.
  const auto isKnownOrAsked = [&](std::string_view name) {
    return known.isIdentifier(name) || hasSubstring(question, name) || name == "rehome";
  };
  std::optional<AnswerFilter> filter;

  Prompt prompt = promptFor(message, facts, settings_.promptTokens);
  Completion completion;
  for (int sizes = 1;;) {
    filter.emplace(KnownNames{known.isClass, isKnownOrAsked}, show);
    completion = client_->stream(prompt, {replyTokens_, kChatTemperature},
                                 [&](auto piece) { filter->add(piece); });
    countRequest(usage_, prompt, completion);
    const auto more = moreReplyTokens(settings_, replyTokens_);
    if (completion.outcome == Outcome::PromptTooLong && sizes++ < kAttempts) {
      prompt = promptFor(message, facts, prompt.estimatedTokens() / 2);
    } else if (more && endedWhileThinking(completion)) {
      replyTokens_ = *more;
    } else {
      break;
    }
  }
  if (completion.outcome == Outcome::PromptTooLong)
    throw Error("the question is too long for " + description(),
                "Give the model a longer context.");
  if (completion.outcome != Outcome::Complete && completion.outcome != Outcome::CutOff)
    throw Error(fmt::format("no answer from {}: {}", description(), completion.text), "");

  FilteredAnswer filtered = filter->finish();
  ChatAnswer answer{.droppedSentences = filtered.dropped,
                    .isCutOff = completion.outcome == Outcome::CutOff,
                    .isEmpty = trim(completion.text).empty()};
  if (filtered.proposal.ends_with('.')) filtered.proposal.pop_back();
  if (filtered.proposal.starts_with('/')) filtered.proposal.erase(0, 1);
  if (!filtered.proposal.empty() && toLower(filtered.proposal) != "none") {
    // A line that was cut off may name the beginning of what was meant.
    answer.discardedProposal =
        answer.isCutOff || !namesOnlyWhatWasShown(filtered.proposal, prompt.question, known);
    if (!answer.discardedProposal) answer.proposal = filtered.proposal;
  }
  const std::string said = answer.proposal.empty() ? "" : "\nACTION: " + answer.proposal;
  const std::string kept = asData(trim(filtered.text + said));
  history_.push_back({message, kept.empty() ? "(No answer.)" : kept});
  events_.clear();
  ++usage_.answers;
  return answer;
}

}  // namespace rehome
