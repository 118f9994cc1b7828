#include "cli/commands/edit_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include <tuple>
#include <utility>
#include "cli/commands/move_flags.h"
#include "cli/commands/shared_flags.h"
#include "cli/edit_dialogue.h"
#include "cli/formats/text_output.h"
#include "pipeline/edits/apply.h"
#include "pipeline/edits/several.h"
#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/extract_class/edit.h"
#include "pipeline/kinds/inline.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/to_file.h"
#include "pipeline/recall.h"
#include "support/error.h"
#include "support/names.h"

namespace rehome {
namespace {

void addEditFlags(CLI::App& command, Arguments& arguments) {
  addTestFlag(command, arguments);
  command.add_flag("--metrics", arguments.showsMetrics, "Show the table of metrics under the diff");
  CLI::Option* diff =
      command.add_flag("--diff", arguments.diffOnly, "Print a patch, and write nothing");
  command.add_flag("-y,--yes", arguments.yes, "Write without asking")->excludes(diff);
}

bool askOnTerminal(const std::string& question, Console& console) {
  if (console.canAsk()) return console.ask(question);
  console.note("The edit is verified, but there is no terminal to ask on. Pass --yes to write it.");
  return false;
}

ExitStatus runEdit(Invocation& call) {
  const Arguments& arguments = call.arguments();
  ProposedEdit edit = arguments.command->propose(arguments, call.session(), call.console());
  const EditDialogue dialogue{
      [&](const std::string& question) { return askOnTerminal(question, call.console()); },
      wayToRoot(call.session().index().root()) + "rehome undo"};
  return statusOf(carryOut(std::move(edit), arguments, dialogue, call.format(), call.session(),
                           call.console()));
}

void addMoveFlags(CLI::App& command, Arguments& arguments) {
  addMethodOperands(command, arguments);
  CLI::Option* target =
      command
          .add_option("--to", arguments.target,
                      "The class or namespace that takes it; :: is the global one")
          ->type_name("TARGET");
  command.add_flag("--create", arguments.createsTarget, "Make that class; fields may be named too")
      ->needs(target);
  addMoveOptions(command, arguments.move);
  const std::vector<CLI::Option*> ofOtherMoves =
      command.get_options([](const CLI::Option* option) { return option->nonpositional(); });
  CLI::Option* file =
      command
          .add_option("--to-file", arguments.targetFile,
                      "Only change the file of a function or a class; it may be new")
          ->type_name("FILE");
  for (CLI::Option* other : ofOtherMoves) {
    if (other != command.get_help_ptr() && other->get_name() != "--break-api")
      file->excludes(other);
  }
  addEditFlags(command, arguments);
  addBestEffortOption(command, arguments.move);
}

ProposedEdit proposeAskedMove(const Arguments& arguments, Session& session, Console& /*console*/) {
  const std::vector<std::string>& subjects = arguments.operands;
  if (arguments.target.empty() && arguments.targetFile.empty())
    throw Error("--to is required", "Say where it goes, with --to TARGET or --to-file FILE.");
  if (!arguments.targetFile.empty())
    return proposeMoveToFile(subjects, arguments.targetFile, arguments.move.breakApi, session);
  if (arguments.createsTarget)
    return proposeClassExtraction(
        requestNewClass(subjects, arguments.target, arguments.move, session), Members::All,
        session);
  return proposeMove(requestMove(subjects, arguments.target, arguments.move, session), session);
}

void addInlineFlags(CLI::App& command, Arguments& arguments) {
  command
      .add_option("method", arguments.operands,
                  "ns::Class::name, the same with parameter types, or FILE:LINE")
      ->type_name("METHOD")
      ->required()
      ->expected(1);
  command.add_flag("--keep-forwarder", arguments.move.keepForwarder,
                   "Keep the function, for the callers that cannot take its body");
  command.add_flag("--break-api", arguments.move.breakApi, "Remove it even if it is exported");
  addEditFlags(command, arguments);
}

ProposedEdit proposeAskedInlining(const Arguments& arguments, Session& session,
                                  Console& /*console*/) {
  return proposeInlining(arguments.operands.front(), arguments.move, session);
}

void addExtractFlags(CLI::App& command, Arguments& arguments) {
  command.add_option("lines", arguments.operands, "The statements' first and last line")
      ->type_name("FILE:FIRST-LAST")
      ->required()
      ->expected(1);
  addNameOption(command, arguments.move.name, "The new function's name")
      ->type_name("NAME")
      ->required();
  addEditFlags(command, arguments);
}

ProposedEdit proposeAskedExtraction(const Arguments& arguments, Session& session,
                                    Console& /*console*/) {
  return proposeExtraction(session, findLines(session, arguments.operands.front()),
                           arguments.move.name);
}

void addApplyFlags(CLI::App& command, Arguments& arguments) {
  command
      .add_option("id", arguments.operands,
                  "The ids that suggest printed, in the order to apply them")
      ->type_name("ID")
      ->required();
  addMoveOptions(command, arguments.move);
  addEditFlags(command, arguments);
  addBestEffortOption(command, arguments.move);
}

std::string askForName(const Suggestion& suggestion, Session& session, Console& console) {
  const TextOutput text(console.errPainter(), session.index().sources());
  console.printToStderr(
      text.render(Excerpt{suggestion.file, suggestion.line, suggestion.lastLine}));
  std::string name = console.askForText("What should it be called?");
  if (!isIdentifier(name))
    throw Error(fmt::format("'{}' cannot be a C++ name", name), "Use letters, digits and _.");
  return name;
}

ProposedEdit proposeSuggested(const Arguments& arguments, Session& session, Console& console) {
  const std::vector<SoughtId> ids(arguments.operands.begin(), arguments.operands.end());
  if (ids.size() > 1 && !arguments.move.name.empty())
    throw Error("--name cannot tell which of several edits it is for", "Apply that one alone.");
  std::vector<Suggestion> suggestions;
  suggestions.reserve(ids.size());
  for (const SoughtId& id : ids) suggestions.push_back(recall(session, id));
  checkMoveFlags(arguments.move, suggestions, console);
  for (Suggestion& suggestion : suggestions) {
    if (suggestion.needsName && arguments.move.name.empty() && !arguments.yes &&
        !arguments.diffOnly && console.canAsk())
      suggestion.rename(askForName(suggestion, session, console));
  }
  return planSuggestions(suggestions, arguments.move, session);
}

ExitStatus runApply(Invocation& call) {
  // A mistyped one fails before any file is read.
  for (const std::string& id : call.arguments().operands) std::ignore = SoughtId(id);
  return runEdit(call);
}

void addUndoFlags(CLI::App& command, Arguments& arguments) {
  command.add_flag("--drop", arguments.drops,
                   "Leave the last edit's files as they are, and make the edit before it the last");
}

ExitStatus runUndo(Invocation& call) {
  const Format format = call.format();
  Console& console = call.console();
  if (!call.arguments().drops) return undoAndReport(call.root(), format, console);
  console.note(fmt::format("Dropped the last edit, and changed no file. {} holds its old text.",
                           relativeIfUnder(dropEdit(call.root()), realPath("."))));
  if (format == Format::Json) console.print(renderJson(EditReport(), console.warnings()));
  return ExitStatus::Done;
}

}  // namespace

Subcommand moveCommand() {
  return {.name = "move",
          .summary = "Move code to a class, a new class, a namespace or a file",
          .examples =
              "Examples:\n"
              "  rehome move shop::Order::shippingCost --to shop::Address\n"
              "  rehome move 'Teller::convert(int, const Quote&)' --to Quote --diff > move.patch\n"
              "  rehome move Car::refuel Car::range --to Tank --with-field litres_\n"
              "  rehome move Person::dial Person::area_ --to Phone --create\n"
              "  rehome move Order::percent --to shop\n"
              "  rehome move Order::tax --to-file src/tax.cpp\n"
              "  rehome move src/order.cpp:41 --to Address --yes --test 'ninja -C build test'",
          .addFlags = addMoveFlags,
          .run = runEdit,
          .propose = proposeAskedMove};
}

Subcommand extractCommand() {
  return {.name = "extract",
          .summary = "Make a run of statements a function of its own",
          .examples =
              "Examples:\n"
              "  rehome extract src/order.cpp:20-27 --name addTax\n"
              "  rehome extract src/order.cpp:20-27 --name addTax --diff > extract.patch",
          .addFlags = addExtractFlags,
          .run = runEdit,
          .propose = proposeAskedExtraction};
}

Subcommand inlineCommand() {
  return {
      .name = "inline",
      .summary = "Put a small function's body in the place of its calls",
      .examples = "Examples:\n  rehome inline Car::level\n  rehome inline src/car.cpp:12 --diff",
      .addFlags = addInlineFlags,
      .run = runEdit,
      .propose = proposeAskedInlining};
}

Subcommand applyCommand() {
  return {
      .name = "apply",
      .summary = "Carry out suggestions",
      .examples =
          "Examples:\n  rehome apply 3f9a1c41d07bdd --widen accessor\n  rehome apply 3f9a1c 69a7db",
      .addFlags = addApplyFlags,
      .run = runApply,
      .propose = proposeSuggested};
}

Subcommand undoCommand() {
  return {.name = "undo",
          .summary = "Take back the last edit",
          .examples = "Examples:\n  rehome undo\n  rehome undo --drop",
          .addFlags = addUndoFlags,
          .run = runUndo,
          // Rolling back an interrupted edit is then the undo, and must not be followed by another.
          .preparesItself = true};
}

}  // namespace rehome
