#include "cli/chat/model.h"

#include <fmt/core.h>

#include "cli/chat/model_tools.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string providerOf(const std::string& spec) { return spec.substr(0, spec.find(':')); }

}  // namespace

void ChatModel::start(const LlmSettings& settings) {
  auto next = settings.spec == "off" ? std::nullopt
                                     : std::optional(Conversation(settings, describeChatTools()));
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
