#include <fmt/core.h>

#include "cli/chat/steps.h"
#include "cli/formats/wording.h"
#include "pipeline/feedback.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::steps {
namespace {

struct Dismissible {
  std::string key;
  std::string subject;  ///< In words.
};

Dismissible dismissibleFor(const std::string& what, ChatState& chat) {
  if (const auto other = chat.agenda.otherThanMove(what, chat.session()))
    return {other->keys.dismissal, fmt::format("{} for {}", other->kind, other->method)};
  const Symbol method = chat.agenda.resolveMethod(what, chat.session()).symbol;
  return {signatureOf(method), method.qualifiedName()};
}

void restoreOne(const std::string& what, ChatState& chat) {
  const Feedback feedback(chat.root);
  auto dismissals = feedback.dismissals();
  const auto other = chat.agenda.otherThanMove(what, chat.session());
  // By name first, since the method may no longer exist.
  const auto isNamed = [&](const Dismissal& one) {
    return endsWithName(one.name(), what) || (other && one.covers(other->keys));
  };
  std::string signature;
  if (!anyOf(dismissals, isNamed)) {
    signature = other ? other->keys.dismissal
                      : signatureOf(chat.agenda.resolveMethod(what, chat.session()).symbol);
  }
  std::erase_if(dismissals,
                [&](const auto& one) { return !isNamed(one) && !one.covers(signature); });
  if (dismissals.empty()) throw Error(signature + " is not dismissed", "/dismissed lists what is.");
  for (const Dismissal& one : dismissals) {
    feedback.restore(one);
    chat.say(fmt::format(
        "Removed {} from {}.", one.method,
        one.audience == Audience::Shared ? "the shared dismissals" : "your dismissals"));
  }
}

}  // namespace

std::string describeDismissal(const std::string& what, ChatState& chat) {
  return dismissibleFor(what, chat).subject;
}

void dismiss(const ChatRequest& request, ChatState& chat) {
  // A wrong number among several must not leave the job half done.
  std::vector<Dismissible> all;
  for (const std::string& what : request.subjects) all.push_back(dismissibleFor(what, chat));
  const bool shares = request.has("--share");
  const Feedback feedback(chat.root);
  Words names;
  for (const auto& [key, subject] : all) {
    feedback.dismiss({key, request.text, shares ? Audience::Shared : Audience::Personal});
    names.push_back(subject);
  }
  for (const std::string& what : request.subjects) chat.agenda.setSettled(what, true);
  chat.model.note(fmt::format("The user dismissed {}.", join(names, ", ")));
  const std::string again = all.size() > 1 ? join(request.subjects, ", ") : "it";
  chat.say(fmt::format(
      "Dismissed {}. {}", join(names, ", "),
      shares ? fmt::format("To share that, commit {}.",
                           relativeIfUnder(feedback.fileFor(Audience::Shared), chat.root))
             : fmt::format("To tell your team too: /dismiss {} --share", again)));
}

void listDismissals(ChatState& chat) {
  const auto dismissals = Feedback(chat.root).dismissals();
  if (dismissals.empty()) chat.say("Nothing is dismissed.");
  for (const Dismissal& one : dismissals) {
    chat.say(fmt::format("{:<7} {}{}", one.audience == Audience::Shared ? "shared" : "yours",
                         one.method, one.reason.empty() ? "" : "  # " + one.reason));
  }
}

void restore(const ChatRequest& request, ChatState& chat) {
  for (const std::string& what : request.subjects) {
    restoreOne(what, chat);
    chat.agenda.setSettled(what, false);
  }
}

void rate(const ChatRequest& request, ChatState& chat) {
  const int rating = wholeNumber<int>(request.text).value_or(0);
  std::vector<const Suggestion*> rated;
  for (const std::string& what : request.subjects) rated.push_back(chat.agenda.listed(what));
  if (contains(rated, nullptr) || !request.options.empty() || rating < 1 || rating > kBestRating) {
    throw Error(
        "a rating needs a suggestion of the list, and a grade",
        fmt::format("Write it like /rate 2 4. 1 is useless, and {} is just right.", kBestRating));
  }
  for (const Suggestion* suggestion : rated) {
    Feedback(chat.root).rate(suggestion->keys, rating);
    chat.say(fmt::format("Rated {} of {}: {}.", rating, kBestRating, titleOf(*suggestion)));
  }
}

}  // namespace rehome::steps
