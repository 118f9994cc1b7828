#include "cli/chat/chat.h"

#include <fmt/core.h>

#include "cli/chat/completion.h"
#include "cli/chat/line_reader.h"
#include "cli/chat/model.h"
#include "cli/commands/move_flags.h"
#include "cli/edit_dialogue.h"
#include "cli/formats/text_output.h"
#include "cli/formats/wording.h"
#include "pipeline/feedback.h"
#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/live_session.h"
#include "pipeline/suggest.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/interruption.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

/// Reads a request's words as the command line of that name would.
Arguments argumentsOf(const char* command, const Words& words) {
  std::vector<const char*> line{"rehome", command};
  for (const std::string& word : words) line.push_back(word.c_str());
  auto read = readArguments(int(line.size()), line.data());
  auto* arguments = std::get_if<Arguments>(&read);
  if (arguments == nullptr) throw Error("the chat has its own help", "Type /help.");
  for (const Option& option : options()) {
    if (!arguments->has(option.key)) continue;
    throw Error(fmt::format("--{} holds for a whole chat", option.key),
                "Give it to rehome chat, or put it in .rehome.toml.");
  }
  return std::move(*arguments);
}

class Chat {
 public:
  Chat(const Arguments& arguments, const Settings& settings, Console& console)
      : console_(console),
        root_(settings.index.root),
        testCommand_(arguments.testCommand),
        kinds_(arguments.kinds),
        model_(settings.llm, console),
        live_([this, flags = arguments.flags] { return settingsFor(flags); }, console.reporter()),
        input_(console, [this](auto line) { return completionsOf(line, session().catalogue()); }) {}

  void run(const Words& scope) {
    greet();
    if (!scope.empty()) guarded([&] { suggestIn(scope); });
    while (!isOver_) guarded([&] { step(); });
  }

 private:
  Settings settingsFor(const FlagValues& flags) const {
    Settings settings = configure(root_, flags).settings;
    settings.llm = model_.settings();
    return settings;
  }

  Session& session() { return live_.current(); }
  TextOutput output() { return {console_.outPainter(), session().index().sources(), Venue::Chat}; }
  void say(const std::string& text) { console_.print(printable(text) + '\n'); }

  void greet() {
    const Catalogue& catalogue = session().catalogue();
    say(fmt::format("{} has {} in {}. Ask \"what is misplaced?\", or type /help.\n{}",
                    root_.filename().string(), counted(catalogue.classes().size(), "class"),
                    counted(catalogue.files().size(), "file"), model_.description()));
    if (session().index().flagsAreGuessed()) console_.warn(std::string(kFlagsAreGuessed));
  }

  template <class Step>
  void guarded(Step step) {
    try {
      step();
    } catch (const Interrupted&) {
      live_.close();  // It may have stopped half-way. What it had finished is in the cache.
      say("Cancelled.");
    } catch (const Error& error) {
      if (std::ferror(stdout) != 0) throw;
      console_.fail(error);
    } catch (const std::exception& fault) {
      live_.close();
      console_.failInternally(fault);
    }
  }

  std::optional<std::string> nextLine() {
    if (unanswered_) return std::exchange(unanswered_, std::nullopt);
    try {
      forgetInterruption();
      console_.print("\n");
      return input_.read("rehome> ");
    } catch (const Interrupted&) {
      return "";
    }
  }

  void step() {
    const auto line = nextLine();
    isOver_ = !line;
    if (!line || line->empty()) return;
    forgetInterruption();  // A Ctrl-C before this line must not cancel it.
    input_.remember(*line);
    if (isOneOf(toLower(*line), {"y", "yes", "n", "no"})) return say("No question is open.");
    const auto request = readChatLine(*line);
    if (const std::size_t changed = live_.refresh())
      console_.note(fmt::format("Read {} anew.", counted(changed, "changed file")));
    // "Explain cohesion" has the form of a command, but is about no code.
    const bool isQuestion =
        !request || (model_.isOn() && !line->starts_with('/') && !request->words.empty() &&
                     !mayNameCode(request->words.front(), session().catalogue()));
    isQuestion ? answer(*line) : perform(*request);
  }

  bool confirm(const std::string& question) {
    const std::string reply = input_.read(question + " [y/N] ").value_or("");
    // A command in the place of an answer counts as "no", and is then carried out.
    if (reply.starts_with('/') || readChatLine(reply)) unanswered_ = reply;
    if (isOneOf(toLower(reply), {"y", "yes"})) return true;
    say("Nothing was changed.");
    return false;
  }

  void answer(const std::string& question) {
    const auto proposal = model_.ask(question, agenda_, session());
    if (!proposal) return;
    // An edit asks by itself, once its diff is shown and verified.
    const bool writesAtOnce =
        proposal->verb == ChatVerb::Dismiss || proposal->verb == ChatVerb::Undo;
    if (!writesAtOnce || confirm("Do that?")) perform(*proposal);
  }

  void perform(const ChatRequest& request) {
    const Words& words = request.words;
    const std::string what = words.empty() ? "it" : words.front();
    switch (request.verb) {
      case ChatVerb::Suggest: return suggestIn(words);
      case ChatVerb::Why: return why(argumentsOf("explain", words));
      case ChatVerb::Show: return show(what);
      case ChatVerb::Diff:
      case ChatVerb::Apply:
      case ChatVerb::Move: return edit(request);
      case ChatVerb::Extract: return extract(argumentsOf("extract", words));
      case ChatVerb::Dismiss: return dismiss(words);
      case ChatVerb::Dismissed: return listDismissals();
      case ChatVerb::Restore: return restore(what);
      case ChatVerb::Rate: return rate(words);
      case ChatVerb::Undo: return undo();
      case ChatVerb::Test: return test(request.rest);
      case ChatVerb::Model: return changeModel(request);
      case ChatVerb::Tokens: return console_.print(model_.describeUsage(live_.llmUsage()));
      case ChatVerb::Help: return console_.print(chatHelp());
      case ChatVerb::Quit: isOver_ = true;
    }
  }

  void suggestIn(const Words& words) {
    Arguments arguments = argumentsOf("suggest", words);
    for (std::string& operand : arguments.operands) {
      // Completion spells paths from the root, which need not be the working folder.
      const auto exists = [](const Path& path) { return isFile(path) || isFolder(path); };
      const bool isClass = !session().catalogue().classesNamed(operand).empty();
      if (!isClass && !exists(operand) && exists(root_ / operand)) operand = root_ / operand;
    }
    const bool namesKinds =
        anyOf(words, [](const std::string& word) { return word.starts_with("--kind"); });
    const SuggestResult result = suggest(
        session(), {arguments.operands, arguments.all, namesKinds ? arguments.kinds : kinds_});
    console_.print(output().render(result));
    agenda_.setList(result.suggestions);
  }

  void why(const Arguments& arguments) {
    const std::string& what = arguments.operands.front();
    if (!session().catalogue().classesNamed(what).empty()) return suggestIn({what, "--all"});
    if (const auto other = agenda_.otherThanMove(what, session()))
      return console_.print(output().render(*other));
    const FoundMethod method = arguments.target.empty()
                                   ? agenda_.resolveMethod(what, session())
                                   : agenda_.resolve(what, arguments.target, session()).method;
    console_.print(
        output().render(explain(session(), spellingOf(method, root_), agenda_.target())));
  }

  void show(const std::string& what) {
    if (const auto other = agenda_.otherThanMove(what, session())) {
      for (const auto& [file, lines] : other->locations)
        console_.print(output().render(Excerpt{file, lines.first, lines.last}));
      return;
    }
    const Catalogue& catalogue = session().catalogue();
    console_.print(output().render(
        catalogue.classesNamed(what).empty()
            ? excerptOf(agenda_.resolveMethod(what, session()), session())
            : excerptOf(*findClasses(what, catalogue).front(), session().index().sources())));
  }

  void edit(const ChatRequest& request) {
    const bool hasTarget =
        anyOf(request.words, [](const std::string& word) { return word.starts_with("--to"); });
    Arguments arguments = argumentsOf(hasTarget ? "move" : "apply", request.words);
    if (arguments.operands.size() > 1)
      throw Error("one method moves at a time", "Write: /move WHAT to CLASS");
    arguments.diffOnly |= request.verb == ChatVerb::Diff;
    arguments.yes &= !arguments.diffOnly;
    if (const auto other = hasTarget
                               ? std::nullopt
                               : agenda_.otherThanMove(arguments.operands.front(), session())) {
      checkMoveFlags(arguments.move, {&*other, 1}, console_);
      return offer(planSuggestion(*other, arguments.move, session()), arguments,
                   "Done: " + actionOf(*other) + ".");
    }
    const SuggestedMove move =
        agenda_.resolve(arguments.operands.front(), arguments.target, session());
    const auto requestOf = hasTarget ? requestSingle : requestSuggested;
    offer(
        proposeMove(requestOf(move.method, *move.target, arguments.move, session()), session()),
        arguments,
        fmt::format("{} was moved to {}.", move.method.symbol.qualifiedName(), move.target->name));
  }

  void extract(const Arguments& arguments) {
    const std::string& name = arguments.move.name;
    offer(proposeExtraction(session(), findLines(session(), arguments.operands.front()), name),
          arguments, name + " was extracted.");
  }

  /// `event` is what a language model is told if the edit is written.
  void offer(ProposedEdit edit, Arguments arguments, const std::string& event) {
    if (arguments.testCommand.empty()) arguments.testCommand = testCommand_;
    const EditDialogue dialogue{[this](const std::string& question) { return confirm(question); },
                                "/undo"};
    if (!carryOut(std::move(edit), arguments, dialogue, Format::Text, session(), console_).written)
      return;
    model_.note(event);
    live_.close();
  }

  void undo() {
    if (undoAndReport(root_, Format::Text, console_) != ExitStatus::Done) return;
    model_.note("The last edit was undone.");
    live_.close();
  }

  void dismiss(Words words) {
    const bool shares = std::erase(words, "--share") > 0;
    if (words.empty()) words.emplace_back("it");
    const auto other = agenda_.otherThanMove(words.front(), session());
    const Symbol method = other ? Symbol() : agenda_.resolveMethod(words.front(), session()).symbol;
    const std::string subject =
        other ? fmt::format("{} for {}", other->kind, other->method) : method.qualifiedName();
    const Dismissal dismissal{other ? other->keys.dismissal : signatureOf(method),
                              join(std::span(words).subspan(1), " "),
                              shares ? Audience::Shared : Audience::Personal};
    const Feedback feedback(root_);
    feedback.dismiss(dismissal);
    model_.note(fmt::format("The user wants {} to stay {} it is.", other ? other->method : subject,
                            other ? "as" : "where"));
    say(fmt::format("Dismissed {}. {}", subject,
                    shares ? fmt::format("To share that, commit {}.",
                                         relativeIfUnder(feedback.fileFor(Audience::Shared), root_))
                           : "To tell your team too: /dismiss it --share"));
  }

  void listDismissals() {
    const auto dismissals = Feedback(root_).dismissals();
    if (dismissals.empty()) say("Nothing is dismissed.");
    for (const Dismissal& one : dismissals) {
      say(fmt::format("{:<7} {}{}", one.audience == Audience::Shared ? "shared" : "yours",
                      one.method, one.reason.empty() ? "" : "  # " + one.reason));
    }
  }

  void restore(const std::string& what) {
    const Feedback feedback(root_);
    auto dismissals = feedback.dismissals();
    const auto other = agenda_.otherThanMove(what, session());
    // By name first, since the method may no longer exist.
    const auto isNamed = [&](const Dismissal& one) {
      return endsWithName(one.name(), what) || (other && one.covers(other->keys));
    };
    std::string signature;
    if (!anyOf(dismissals, isNamed)) {
      signature = other ? other->keys.dismissal
                        : signatureOf(agenda_.resolveMethod(what, session()).symbol);
    }
    std::erase_if(dismissals,
                  [&](const auto& one) { return !isNamed(one) && !one.covers(signature); });
    if (dismissals.empty())
      throw Error(signature + " is not dismissed", "/dismissed lists what is.");
    for (const Dismissal& one : dismissals) {
      feedback.restore(one);
      say(fmt::format(
          "Removed {} from {}.", one.method,
          one.audience == Audience::Shared ? "the shared dismissals" : "your dismissals"));
    }
  }

  void rate(const Words& words) {
    const std::string grade = words.empty() ? "" : words.back();
    const int rating = grade.size() == 1 ? grade.front() - '0' : 0;
    const Suggestion* suggestion = words.size() == 2 ? agenda_.listed(words.front()) : nullptr;
    if (suggestion == nullptr || rating < 1 || rating > kBestRating) {
      throw Error(
          "a rating needs a suggestion of the list, and a grade",
          fmt::format("Write it like /rate 2 4. 1 is useless, and {} is just right.", kBestRating));
    }
    Feedback(root_).rate(suggestion->keys, rating);
    say(fmt::format("Rated {} of {}: {}.", rating, kBestRating, titleOf(*suggestion)));
  }

  void test(const std::string& command) {
    if (!command.empty()) testCommand_ = command == "off" ? "" : command;
    if (command == "off") return say("Edits are no longer followed by tests.");
    if (testCommand_.empty())
      throw Error("no test command is set", "Give one, as in: /test ninja -C build test");
    const CommandResult result = rehome::run({.words = inShell(testCommand_), .showOutput = true});
    throwIfInterrupted();
    say(fmt::format("{} It runs after each edit, which is rolled back if it fails (/test off).",
                    result.succeeded()
                        ? "The command passed."
                        : fmt::format("The command failed with status {}.", result.status)));
  }

  void changeModel(const ChatRequest& request) {
    if (!request.words.empty()) {
      model_.change(request.rest.starts_with("command:") ? Words{request.rest} : request.words);
      live_.close();
    }
    say(model_.description());
  }

  Console& console_;
  Path root_;
  std::string testCommand_;
  Words kinds_;
  ChatModel model_;
  LiveSession live_;
  LineReader input_;
  Agenda agenda_;
  std::optional<std::string> unanswered_;  ///< A command that came in place of a yes or no.
  bool isOver_ = false;
};

}  // namespace

ExitStatus runChat(const Arguments& arguments, const Settings& settings, Console& console) {
  const InterruptionScope interruptions;
  Chat(arguments, settings, console).run(arguments.operands);
  return ExitStatus::Done;
}

}  // namespace rehome
