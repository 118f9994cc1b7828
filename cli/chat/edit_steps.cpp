#include <fmt/core.h>

#include <utility>

#include "cli/chat/steps.h"
#include "cli/commands/move_flags.h"
#include "cli/edit_dialogue.h"
#include "detect/free_function/free_function.h"
#include "pipeline/edits/several.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/edit.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/interruption.h"
#include "support/os/subprocess.h"
#include "support/text.h"

namespace rehome::steps {
namespace {

struct AskedEdit {
  Arguments arguments;
  ProposedEdit edit;
};

/// Leaves all to the command line's command of that name.
AskedEdit asOnCommandLine(const char* command, const Words& operands, const Words& options,
                          ChatState& chat) {
  Arguments arguments = argumentsOf(command, operands, options);
  ProposedEdit edit = arguments.command->propose(arguments, chat.session(), chat.console);
  return {std::move(arguments), std::move(edit)};
}

Words codeOf(const ChatRequest& request, ChatState& chat) {
  Words names;
  for (const std::string& what : request.subjects) {
    // In an edit, "it" is a method even after a class was spoken of.
    if (what == "it") chat.agenda.setTopic("");
    names.push_back(chat.agenda.codeFor(what, chat.session()));
  }
  return names;
}

AskedEdit applying(const ChatRequest& request, ChatState& chat) {
  Session& session = chat.session();
  Arguments arguments = argumentsOf("apply", request.subjects, request.options);
  const MoveOptions options = arguments.move;
  std::vector<Suggestion> suggestions;
  if (request.subjects.size() > 1) {
    if (!options.name.empty())
      throw Error("--name cannot tell which of several edits it is for", "Apply that one alone.");
    for (const std::string& what : request.subjects)
      suggestions.push_back(chat.agenda.suggestionFor(what, session));
  } else if (auto other = chat.agenda.otherThanMove(request.subjects.front(), session)) {
    suggestions.push_back(std::move(*other));
  } else {
    const SuggestedMove move = chat.agenda.resolve(request.subjects.front(), "", session);
    return {std::move(arguments),
            proposeMove(requestSuggested(move.method, *move.target, options, session), session)};
  }
  checkMoveFlags(options, suggestions, chat.console);
  return {std::move(arguments), planSuggestions(suggestions, options, session)};
}

AskedEdit moving(const ChatRequest& request, ChatState& chat) {
  Session& session = chat.session();
  std::string target = request.target;
  if (target.empty()) {
    throw Error("the new place has no name", request.has("--create")
                                                 ? "Give one, as in: move it to a new class Phone"
                                                 : "Give one, as in: move it to src/phone.cpp");
  }
  const bool isOneToClass = request.subjects.size() == 1 && !request.has("--create") &&
                            !session.catalogue().classesNamed(target).empty();
  const Words names = codeOf(request, chat);
  // The agenda then keeps the target, for a later "why" or "apply it".
  if (isOneToClass) chat.agenda.resolve(request.subjects.front(), target, session);
  if (target == kOwnNamespace) {
    const FoundMethod method = findOverloads(session, names.front()).front();
    target = method.host != nullptr ? namespaceAround(*method.host, session.catalogue())
                                    : method.symbol.scope;
    if (target.empty()) target = "::";
  }
  const bool isToFile =
      !hasSubstring(target, ":") && (isCppSource(target) || hasHeaderSuffix(target));
  Words options{isToFile ? "--to-file" : "--to", target};
  append(options, request.options);
  return asOnCommandLine("move", names, options, chat);
}

/// True for a bare "apply it" or "apply them".
bool refersTo(const ChatRequest& shown, const ChatRequest& request) {
  const bool isSame = request.subjects == Words{"it"} ||
                      (request.subjects.size() > 1 && request.subjects == shown.subjects);
  return isSame && request.verb == ChatVerb::Apply && request.target.empty() &&
         request.options.empty();
}

AskedEdit askedEdit(const ChatRequest& request, ChatState& chat) {
  if (request.verb == ChatVerb::Extract) {
    if (request.subjects.front().starts_with(':'))
      throw Error("it is not clear which file is meant", "Write: extract FILE:FIRST-LAST as NAME");
    return asOnCommandLine("extract", request.subjects, request.options, chat);
  }
  if (request.verb == ChatVerb::Inline)
    return asOnCommandLine("inline", codeOf(request, chat), request.options, chat);
  const bool isMove =
      !request.target.empty() || request.has("--create") || request.has("--to-file");
  return isMove ? moving(request, chat) : applying(request, chat);
}

}  // namespace

bool edit(ChatRequest request, ChatState& chat) {
  const auto shown = std::exchange(chat.preview, std::nullopt);
  if (shown && refersTo(*shown, request)) request = *shown;
  auto [arguments, edit] = askedEdit(request, chat);
  arguments.diffOnly |= request.verb == ChatVerb::Diff;
  arguments.yes &= !arguments.diffOnly;
  if (arguments.testCommand.empty()) arguments.testCommand = chat.testCommand;
  const std::string description = edit.description();
  const EditDialogue dialogue{[&](const std::string& question) { return chat.confirm(question); },
                              "/undo"};
  const EditReport report =
      carryOut(std::move(edit), arguments, dialogue, Format::Text, chat.session(), chat.console);
  if (report.written) {
    for (const std::string& what : request.subjects) chat.agenda.setSettled(what, true);
    chat.model.note(fmt::format("The user wrote this edit: {}.", description));
    chat.live.close();
  } else if (report.refusals.empty()) {
    if (request.verb == ChatVerb::Diff) request.verb = ChatVerb::Apply;
    std::erase_if(request.options,
                  [](const std::string& one) { return isOneOf(one, {"--diff", "--yes", "-y"}); });
    chat.preview = std::move(request);
  }
  return report.written || (arguments.diffOnly && report.refusals.empty());
}

void undo(ChatState& chat) {
  if (undoAndReport(chat.root, Format::Text, chat.console) != ExitStatus::Done) return;
  chat.model.note("The last edit was undone.");
  chat.live.close();
}

void test(const ChatRequest& request, ChatState& chat) {
  const std::string& command = request.text;
  if (!command.empty()) chat.testCommand = command == "off" ? "" : command;
  if (command == "off") return chat.say("Edits are no longer followed by tests.");
  if (chat.testCommand.empty())
    throw Error("no test command is set", "Give one, as in: /test ninja -C build test");
  const CommandResult result = run({.words = inShell(chat.testCommand), .showOutput = true});
  throwIfInterrupted();
  chat.say(fmt::format("{} It runs after each edit, which is rolled back if it fails (/test off).",
                       result.succeeded()
                           ? "The command passed."
                           : fmt::format("The command failed with status {}.", result.status)));
}

}  // namespace rehome::steps
