#include "cli/chat/chat.h"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <utility>

#include "cli/chat/model_turn.h"
#include "cli/chat/plain/plain_line.h"
#include "cli/chat/steps.h"
#include "cli/formats/wording.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

/// `/undo --help` must not undo.
void rejectStrayWords(const ChatRequest& request) {
  using enum ChatVerb;
  Words stray = request.options;
  if (request.verb == Dismiss) {
    std::erase(stray, "--share");
    if (request.text.starts_with("--") && request.text.size() > 2 && request.text[2] != ' ')
      stray.push_back(request.text);
  }
  if (stray.empty() || !contains(std::array{Dismiss, Restore, Undo}, request.verb)) return;
  throw Error(
      fmt::format("{} does not take {}", ChatRequest{request.verb}.spelled(), stray.front()),
      "Nothing was changed. /help says what each command takes.");
}

class Chat {
 public:
  Chat(const Arguments& arguments, const Settings& settings, Console& console)
      : state_(arguments, settings, console), console_(console) {}

  void run(const Words& scope) {
    greet();
    if (!scope.empty()) guarded([&] { perform({ChatVerb::Suggest, scope}); });
    while (!state_.isOver) guarded([&] { step(); });
  }

 private:
  void greet() {
    const Catalogue& catalogue = state_.session().catalogue();
    state_.say(fmt::format("{} has {} in {}. Ask \"what is misplaced?\", or type /help.\n{}",
                           state_.root.filename().string(),
                           counted(catalogue.classes().size(), "class"),
                           counted(catalogue.files().size(), "file"), state_.model.description()));
    if (state_.session().index().flagsAreGuessed()) console_.warn(std::string(kFlagsAreGuessed));
  }

  template <class Step>
  void guarded(Step step) {
    try {
      step();
    } catch (const Interrupted&) {
      state_.live.close();  // It may have stopped half-way. What it had finished is in the cache.
      state_.say("Cancelled.");
    } catch (const Error& error) {
      if (std::ferror(stdout) != 0) throw;
      console_.fail(error);
    } catch (const std::exception& fault) {
      state_.live.close();
      console_.failInternally(fault);
    }
  }

  std::optional<std::string> nextLine() {
    if (state_.unanswered) return std::exchange(state_.unanswered, std::nullopt);
    try {
      forgetInterruption();
      console_.print("\n");
      return state_.input.read("rehome> ");
    } catch (const Interrupted&) {
      return "";
    }
  }

  void step() {
    const auto line = nextLine();
    state_.isOver = !line;
    if (!line || line->empty()) return;
    forgetInterruption();  // A Ctrl-C before this line must not cancel it.
    state_.input.remember(*line);
    if (isOneOf(toLower(*line), {"y", "yes", "n", "no"}) && !modelHasAsked_)
      return state_.say("No question is open.");
    if (const std::size_t changed = state_.live.refresh())
      console_.note(fmt::format("Read {} anew.", counted(changed, "changed file")));
    if (line->starts_with('/')) {
      perform(readSlashCommand(*line));
    } else {
      understand(*line);
    }
  }

  void understand(const std::string& line) {
    plain::Context context = state_.agenda.context(state_.session().catalogue());
    context.previous = previous_;
    const plain::Reading reading = plain::readLine(oneLine(line), context);
    const auto actsOnIt = [](const ChatRequest& request) {
      return request.actsAtOnce() && request.subjects == Words{"it"};
    };
    if (isItInDoubt_ && !reading.namesSubject && anyOf(reading.requests, actsOnIt))
      throw Error("it is not clear which one is meant", "Give its number.");
    isItInDoubt_ = reading.namesSubject;
    if (state_.model.isOn() && isForModel(reading)) {
      state_.preview.reset();
      previous_.reset();
      isItInDoubt_ = false;
      modelHasSpoken_ = true;
      modelHasAsked_ = runModelTurn(line, state_).endsInQuestion;
      return;
    }
    if (reading.picksNothing)
      return state_.say("None of those is in the list. Nothing was changed.");
    if (reading.requests.empty() && reading.asksForNothing)
      return state_.say("OK. Nothing was changed.");
    if (reading.requests.empty()) {
      throw Error("that is no command, and free questions need a language model",
                  "Try \"what is misplaced?\" or /help, or turn one on: /model ollama:MODEL");
    }
    const std::string commands = oneLine(reading.spelled());
    if (reading.certainty == plain::Certainty::Guess) {
      if (!state_.confirm(fmt::format("Did you mean: {}?", commands))) return;
    } else if (commands != "/" + line) {
      console_.noteStyled(console_.errPainter()(Style::Dim, "Read as " + commands) + '\n');
    }
    for (const ChatRequest& request : reading.requests) {
      if (!perform(request)) break;
    }
  }

  bool isForModel(const plain::Reading& reading) const {
    // Only the model knows what "it" is in its own answer.
    const auto refersToAnswer = [&](const ChatRequest& request) {
      return modelHasSpoken_ && request.subjects == Words{"it"};
    };
    return reading.requests.empty() || reading.certainty != plain::Certainty::Sure ||
           anyOf(reading.requests, refersToAnswer);
  }

  /// False if the rest of the line should not follow.
  bool perform(const ChatRequest& request) {
    using enum ChatVerb;
    modelHasSpoken_ = modelHasAsked_ = isItInDoubt_ = false;
    previous_.reset();
    rejectStrayWords(request);
    if (request.subjects.empty() && request.takesSuggestions())
      throw Error("the list holds nothing of that sort", "/suggest makes a new one.");
    if (request.takesSuggestions() && request.subjects != Words{"it"})
      state_.agenda.setSubjects(request.subjects);
    switch (request.verb) {
      case Diff:
      case Apply:
      case Move:
      case Extract:
      case Inline: return steps::edit(request, state_);
      case Suggest: steps::suggest(request, state_); break;
      case List: steps::listAgain(request, state_); break;
      case Metrics: steps::metrics(request, state_); break;
      case Why: steps::why(request, state_); break;
      case Show: steps::show(request, state_); break;
      case Callers: steps::callers(request, state_); break;
      case Dismiss: steps::dismiss(request, state_); break;
      case Dismissed: steps::listDismissals(state_); break;
      case Restore: steps::restore(request, state_); break;
      case Rate: steps::rate(request, state_); break;
      case Undo: steps::undo(state_); break;
      case Test: steps::test(request, state_); break;
      case Model: changeModel(request.text); break;
      case Tokens: console_.print(state_.model.describeUsage(state_.live.llmUsage())); break;
      case Help: console_.print(chatHelp()); break;
      case Quit: state_.isOver = true; break;
    }
    previous_ = request;
    // After any other step, the preview's numbers and its "it" may mean something else.
    const bool looksAtIt = contains(std::array{Why, Show, Callers}, request.verb) &&
                           request.subjects == Words{"it"} && request.target.empty();
    if (!looksAtIt) state_.preview.reset();
    return true;
  }

  void changeModel(const std::string& text) {
    if (!text.empty()) {
      Words words;
      for (TypedWord& word : splitLine(text)) words.push_back(std::move(word.text));
      state_.model.change(text.starts_with("command:") ? Words{text} : words);
      state_.live.close();
    }
    state_.say(state_.model.description());
  }

  ChatState state_;
  Console& console_;
  bool modelHasSpoken_ = false;  ///< In the step before this one.
  bool modelHasAsked_ = false;
  std::optional<ChatRequest> previous_;
  bool isItInDoubt_ = false;  ///< The last line named something, and nothing was done with it.
};

}  // namespace

ExitStatus runChat(const Arguments& arguments, const Settings& settings, Console& console) {
  const InterruptionScope interruptions;
  Chat(arguments, settings, console).run(arguments.operands);
  return ExitStatus::Done;
}

}  // namespace rehome
