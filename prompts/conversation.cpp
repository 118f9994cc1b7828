#include "prompts/conversation.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

using Outcome = Completion::Outcome;

constexpr std::string_view kChatInstructions =
#include "texts/chat.prompt.inc"
    ;
constexpr std::string_view kToolInstructions =
#include "texts/chat_tools.prompt.inc"
    ;

constexpr double kChatTemperature = 0.2;
constexpr std::size_t kLeastFactTokens = 80;
constexpr std::size_t kLongestCall = 400;
constexpr std::size_t kRememberedBytes = 160;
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

std::string resultMessage(std::string_view result, std::size_t tokens) {
  if (tokens < kLeastFactTokens) return "(The result is left out. Call again if you need it.)";
  return fmt::format("# Result\n```\n{}\n```", trim(asData(fitToTokens(result, tokens))));
}

}  // namespace

Conversation::Conversation(const LlmSettings& settings, std::string_view tools)
    : client_(makeLlmClient(settings)),
      settings_(settings),
      replyTokens_(firstReplyTokens(settings, *client_)),
      instructions_(kChatInstructions) {
  // A small prompt has room for the facts or for the tools, but not for both.
  if (estimateTokens(tools) <= settings.promptTokens / 2)
    instructions_.append(kToolInstructions).append(tools);
}

std::string Conversation::lastQuestion() const {
  return history_.empty() ? "" : history_.back().question;
}

std::size_t Conversation::resultTokens() const {
  return (settings_.promptTokens - estimateTokens(instructions_)) / 2;
}

void Conversation::begin(const std::string& question, std::span<const Offer> facts) {
  constexpr std::size_t kMostEvents = 8;
  if (estimateTokens(question) > settings_.promptTokens / kShares)
    throw Error("the question leaves too little room for facts",
                "Shorten it, or raise --llm-tokens.");
  const auto recent = std::span(events_).last(std::min(kMostEvents, events_.size()));
  history_.push_back(
      {asData(recent.empty() ? question : fmt::format("({})\n{}", join(recent, " "), question))});
  events_.clear();
  steps_.clear();
  facts_ = factsWithin(resultTokens(), facts);
}

void Conversation::report(const ToolStep& step) {
  const std::string call = asData("ACTION: " + fitToTokens(step.call, kLongestCall));
  steps_.push_back({std::string(trim(prose_ + '\n' + call)), step.result, step.hasFailed});
  // The start of a result holds a preview's id, which the next turn may need.
  history_.back().answer +=
      fmt::format("(I called {}, which gave {})\n", call.substr(call.find(' ') + 1),
                  asData(validUtf8(split(step.result, "\n").front().substr(0, kRememberedBytes))));
}

/// What is newest gets room first: the results, then the facts. Earlier turns have their own share.
Prompt Conversation::promptWithin(std::size_t tokens) const {
  const std::string& question = history_.back().question;
  Prompt prompt{.instructions = instructions_, .question = question};
  std::size_t room = tokens / kShares;
  for (auto past = history_.rbegin() + 1; past != history_.rend(); ++past) {
    const std::size_t size = estimateTokens(past->question) + estimateTokens(past->answer);
    if (size > room) break;
    room -= size;
    prompt.earlier.insert(prompt.earlier.begin(),
                          {past->question, past->answer.empty() ? "(No answer.)" : past->answer});
  }
  std::size_t used = prompt.estimatedTokens() + kLeastFactTokens;
  for (const ToolStep& step : steps_) used += estimateTokens(step.call + resultMessage("", 0));
  std::vector<std::string> messages(steps_.size() + 1);
  for (std::size_t i = steps_.size(); i > 0; --i) {
    messages[i] = resultMessage(steps_[i - 1].result,
                                std::min(resultTokens(), tokens - std::min(tokens, used)));
    used += estimateTokens(messages[i]);
  }
  std::string facts = fitToTokens(facts_, tokens - std::min(tokens, used));
  if (split(facts, "```").size() % 2 == 0) facts += "\n```";  // It was cut inside a fence.
  messages[0] = fmt::format("# Facts\n{}\n# Question\n{}", facts, question);
  for (std::size_t i = 0; i < steps_.size(); ++i)
    prompt.earlier.push_back({messages[i], steps_[i].call});
  prompt.question = messages.back();
  return prompt;
}

Completion Conversation::complete(const KnownNames& known, const TextSink& show,
                                  FilteredAnswer& filtered) {
  constexpr int kAttempts = 3;
  Prompt prompt = promptWithin(settings_.promptTokens);
  for (int sizes = 1;;) {
    AnswerFilter filter(known, show);
    const Completion completion = client_->stream(prompt, {replyTokens_, kChatTemperature},
                                                  [&](auto piece) { filter.add(piece); });
    countRequest(usage_, prompt, completion);
    const auto more = moreReplyTokens(settings_, replyTokens_);
    if (completion.outcome == Outcome::PromptTooLong && sizes++ < kAttempts) {
      const std::size_t fixed = estimateTokens(instructions_);
      prompt = promptWithin(fixed + ((prompt.estimatedTokens() - fixed) / 2));
    } else if (more && endedWhileThinking(completion)) {
      replyTokens_ = *more;
    } else if (completion.outcome == Outcome::PromptTooLong) {
      throw Error("the question is too long for " + description(),
                  "Give the model a longer context, or lower --llm-tokens.");
    } else if (completion.outcome != Outcome::Complete && completion.outcome != Outcome::CutOff) {
      throw Error(fmt::format("no answer from {}: {}", description(), completion.text), "");
    } else {
      filtered = filter.finish();
      return completion;
    }
  }
}

ModelReply Conversation::reply(const KnownNames& known, const TextSink& show) {
  // A name is no invention if the user, the instructions or a tool brought it up. An error may
  // only repeat what the model invented.
  const auto isKnownOrShown = [&](std::string_view name) {
    return known.isIdentifier(name) || hasSubstring(history_.back().question, name) ||
           lineWithWord(instructions_, name) > 0 || anyOf(steps_, [&](const ToolStep& step) {
             return !step.hasFailed && lineWithWord(step.result, name) > 0;
           });
  };
  FilteredAnswer filtered;
  const Completion completion = complete({known.isClass, isKnownOrShown}, show, filtered);
  ++usage_.answers;
  prose_ = asData(trim(filtered.text));
  if (!prose_.empty()) history_.back().answer += prose_ + '\n';
  const bool isCutOff = completion.outcome == Outcome::CutOff;
  // A call that was cut off may name the beginning of what was meant.
  const bool hasCall = !isCutOff && !toLower(filtered.call).starts_with("none");
  return {.call = hasCall ? filtered.call : "",
          .droppedSentences = filtered.dropped,
          .endsInQuestion = prose_.ends_with('?'),
          .isCutOff = isCutOff,
          .isEmpty = trim(completion.text).empty()};
}

}  // namespace rehome
