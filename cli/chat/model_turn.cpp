#include "cli/chat/model_turn.h"

#include <fmt/core.h>

#include <utility>

#include "cli/chat/model_tools.h"
#include "pipeline/model/chat_facts.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kMostCalls = 20;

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

ModelReply nextReply(Conversation& conversation, ChatState& chat) {
  ProseWriter writer(chat.console);
  ModelReply reply;
  chat.console.showStatus("Asking the model");
  try {
    reply = conversation.reply(chat.session().knownNames(),
                               [&](std::string_view sentence) { writer.write(sentence); });
  } catch (const std::exception&) {
    writer.finish();
    throw;
  }
  writer.finish();
  if (reply.droppedSentences > 0) {
    chat.console.note(
        fmt::format("Left out {} of the model's, for a link or for code that does not exist.",
                    counted(reply.droppedSentences, "sentence")));
  }
  if (reply.isCutOff) chat.console.note("The model's answer was cut off; see --llm-reply-tokens.");
  if (reply.isEmpty) chat.console.note("The model said nothing.");
  return reply;
}

std::size_t tokensOf(const LlmUsage& usage) { return usage.promptTokens + usage.replyTokens; }

}  // namespace

TurnOutcome runModelTurn(const std::string& line, ChatState& chat) {
  Conversation& conversation = *chat.model.conversation();
  const std::size_t lastToken = tokensOf(conversation.usage()) + chat.model.settings().budget;
  const std::string context = chat.agenda.focusWords() + " " + conversation.lastQuestion();
  conversation.begin(line, factsFor(chat.session(), {line, context, chat.agenda.lines()}));
  ChatTools tools(chat);
  std::string previousCall;
  for (std::size_t calls = 0;; ++calls) {
    const ModelReply reply = nextReply(conversation, chat);
    if (reply.call.empty()) return {reply.endsInQuestion};
    const std::string limit =
        reply.call == std::exchange(previousCall, reply.call) ? "it repeats its last call"
        : calls == kMostCalls ? fmt::format("it has made {} calls", kMostCalls)
        : tokensOf(conversation.usage()) >= lastToken ? "it has spent --llm-budget"
                                                      : "";
    if (!limit.empty()) {
      chat.console.note(
          fmt::format("Stopped the model, because {}. You may tell it to go on.", limit));
      return {};
    }
    conversation.report(tools.call(reply.call, conversation.resultTokens()));
    if (tools.wasDeclined()) return {};
  }
}

}  // namespace rehome
