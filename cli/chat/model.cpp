#include "cli/chat/model.h"

#include <fmt/core.h>

#include "pipeline/model/chat_facts.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Wraps prose as it arrives. Every line is marked, so none can pass for rehome's own.
class ProseWriter {
 public:
  explicit ProseWriter(Console& console) : console_(console) {}

  void write(std::string_view sentence) {
    std::string text;
    for (const std::string_view word : split(sentence, " ")) {
      const std::string_view bare = word.substr(0, word.find('\n'));
      if (!bare.empty()) text += place(bare);
      if (bare.size() < word.size()) ++lineEnds_;
    }
    console_.print(text);
  }

  void finish() {
    if (std::exchange(column_, 0) > 0) console_.print("\n");
    lineEnds_ = 0;
  }

 private:
  std::string place(std::string_view word) {
    constexpr std::string_view kMark = "model |";
    const std::string mark = console_.outPainter()(Style::Cyan, kMark);
    std::string text;
    if (column_ == 0 || lineEnds_ > 0 || column_ + 1 + word.size() >= terminalWidth()) {
      text = (column_ > 0 ? "\n" : "") + mark + (lineEnds_ > 1 ? "\n" + mark : "");
      column_ = kMark.size();
    }
    lineEnds_ = 0;
    column_ += 1 + word.size();
    return text.append(" ").append(word);
  }

  Console& console_;
  std::size_t column_ = 0;
  std::size_t lineEnds_ = 0;
};

std::optional<ChatRequest> allowedRequest(const std::string& proposal) {
  const auto words = split(proposal, " ");
  const bool isAllowed =
      (words.size() == 1 && isOneOf(words[0], {"undo", "suggest"})) ||
      (words.size() == 2 && isOneOf(words[0], {"suggest", "why", "diff", "apply", "dismiss"})) ||
      (words.size() == 4 && isOneOf(words[0], {"why", "diff", "move"}) && words[2] == "to");
  return isAllowed ? readChatLine("/" + proposal) : std::nullopt;
}

std::string providerOf(const std::string& spec) { return spec.substr(0, spec.find(':')); }

}  // namespace

ChatModel::ChatModel(const LlmSettings& settings, Console& console) : console_(console) {
  start(settings);
}

void ChatModel::start(const LlmSettings& settings) {
  auto next = settings.spec == "off" ? std::nullopt : std::optional(Conversation(settings));
  earlierUsage_ = usage();
  conversation_ = std::move(next);
  settings_ = settings;
  if (isOn()) provider_ = providerOf(settings.spec);
}

void ChatModel::change(const std::vector<std::string>& words) {
  LlmSettings next = settings_;
  next.spec = words.front();
  // Keep the URL while the provider stays the same. Another provider's key must not be sent to it.
  if (next.spec != "off" && !provider_.empty() && providerOf(next.spec) != provider_)
    next.url.clear();
  if (words.size() > 2) throw Error("/model was given too much", "Write /model SPEC [URL].");
  if (words.size() == 2) next.url = words[1];
  start(next);
}

std::string ChatModel::description() const {
  return conversation_ ? fmt::format("The language model is {}.", conversation_->description())
                       : "No language model is on, so there are no free questions (see /model).";
}

std::optional<ChatRequest> ChatModel::ask(const std::string& question, const Agenda& agenda,
                                          Session& session) {
  if (!conversation_) {
    throw Error("that is no command, and free questions need a language model",
                "Try \"what is misplaced?\" or /help, or turn one on: /model ollama:MODEL");
  }
  const auto facts = factsFor(
      session,
      {question, agenda.focusWords() + " " + conversation_->lastQuestion(), agenda.lines()});
  ProseWriter writer(console_);
  ChatAnswer answer;
  console_.showStatus("Asking the model");
  try {
    answer = conversation_->ask(question, facts, session.knownNames(),
                                [&](std::string_view sentence) { writer.write(sentence); });
  } catch (const std::exception&) {
    writer.finish();
    throw;
  }
  writer.finish();
  if (answer.droppedSentences > 0) {
    console_.note(
        fmt::format("Left out {} of the model's, for a link or for code that does not exist.",
                    counted(answer.droppedSentences, "sentence")));
  }
  if (answer.isCutOff) console_.note("The model's answer was cut off; see --llm-reply-tokens.");
  if (answer.isEmpty) console_.note("The model said nothing.");
  auto request = allowedRequest(answer.proposal);
  if (request) {
    console_.print(fmt::format("The model proposes: {}\n", answer.proposal));
  } else if (answer.discardedProposal || !answer.proposal.empty()) {
    console_.note("Discarded the model's proposal, which is no action on code that it was shown.");
  }
  return request;
}

void ChatModel::note(const std::string& event) {
  if (conversation_) conversation_->note(event);
}

LlmUsage ChatModel::usage() const {
  return conversation_ ? earlierUsage_ + conversation_->usage() : earlierUsage_;
}

std::string ChatModel::describeUsage(const LlmUsage& ofRanking) const {
  const auto row = [](std::string_view purpose, const LlmUsage& used) {
    return fmt::format("{:<10} {} tokens in and {} out, in {}\n", purpose, used.promptTokens,
                       used.replyTokens, counted(used.requests, "request"));
  };
  return row("Ranking:", ofRanking) + row("Questions:", usage()) +
         row("In all:", ofRanking + usage());
}

}  // namespace rehome
