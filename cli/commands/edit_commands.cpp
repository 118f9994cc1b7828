#include "cli/commands/edit_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands/move_flags.h"
#include "cli/commands/shared_flags.h"
#include "cli/edit_dialogue.h"
#include "cli/formats/text_output.h"
#include "pipeline/apply.h"
#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/kinds/move/edit.h"
#include "pipeline/recall.h"
#include "support/error.h"
#include "support/names.h"

namespace rehome {
namespace {

void addEditFlags(CLI::App& command, Arguments& arguments) {
  addTestFlag(command, arguments);
  CLI::Option* diff =
      command.add_flag("--diff", arguments.diffOnly, "Print a patch, and write nothing");
  command.add_flag("-y,--yes", arguments.yes, "Write without asking")->excludes(diff);
}

bool askOnTerminal(const std::string& question, Console& console) {
  if (console.canAsk()) return console.ask(question);
  console.note("The edit is verified, but there is no terminal to ask on. Pass --yes to write it.");
  return false;
}

ExitStatus runEdit(ProposedEdit edit, Invocation& call) {
  const EditDialogue dialogue{
      [&](const std::string& question) { return askOnTerminal(question, call.console()); },
      wayToRoot(call.session().index().root()) + "rehome undo"};
  return statusOf(carryOut(std::move(edit), call.arguments(), dialogue, call.format(),
                           call.session(), call.console()));
}

void addMoveFlags(CLI::App& command, Arguments& arguments) {
  addMethodOperands(command, arguments);
  command.add_option("--to", arguments.target, "The class that takes it")
      ->type_name("CLASS")
      ->required();
  addMoveOptions(command, arguments.move);
  addEditFlags(command, arguments);
  addBestEffortOption(command, arguments.move);
}

ExitStatus runMove(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const MoveRequest request =
      requestMove(arguments.operands, arguments.target, arguments.move, call.session());
  return runEdit(proposeMove(request, call.session()), call);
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

ExitStatus runExtract(Invocation& call) {
  const FileLines lines = findLines(call.session(), call.arguments().operands.front());
  return runEdit(proposeExtraction(call.session(), lines, call.arguments().move.name), call);
}

void addApplyFlags(CLI::App& command, Arguments& arguments) {
  command.add_option("id", arguments.operands, "The id that suggest printed")
      ->type_name("ID")
      ->required()
      ->expected(1);
  addMoveOptions(command, arguments.move);
  addEditFlags(command, arguments);
  addBestEffortOption(command, arguments.move);
}

std::string askForName(const Suggestion& suggestion, Invocation& call) {
  Console& console = call.console();
  const TextOutput text(console.errPainter(), call.session().index().sources());
  console.printToStderr(
      text.render(Excerpt{suggestion.file, suggestion.line, suggestion.lastLine}));
  std::string name = console.askForText("What should it be called?");
  if (!isIdentifier(name))
    throw Error(fmt::format("'{}' cannot be a C++ name", name), "Use letters, digits and _.");
  return name;
}

ExitStatus runApply(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const SoughtId id(arguments.operands.front());  // A mistyped one fails before any file is read.
  const Suggestion suggestion = recall(call.session(), id);
  checkMoveFlags(arguments.move, {&suggestion, 1}, call.console());
  MoveOptions options = arguments.move;
  if (suggestion.needsName && options.name.empty() && !arguments.yes && !arguments.diffOnly &&
      call.console().canAsk())
    options.name = askForName(suggestion, call);
  return runEdit(planSuggestion(suggestion, options, call.session()), call);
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
          .summary = "Move methods to another class, and rewrite their callers",
          .examples =
              "Examples:\n"
              "  rehome move shop::Order::shippingCost --to shop::Address\n"
              "  rehome move 'Teller::convert(int, const Quote&)' --to Quote --diff > move.patch\n"
              "  rehome move Car::refuel Car::range --to Tank --with-field litres_\n"
              "  rehome move src/order.cpp:41 --to Address --yes --test 'ninja -C build test'",
          .addFlags = addMoveFlags,
          .run = runMove};
}

Subcommand extractCommand() {
  return {.name = "extract",
          .summary = "Make a run of statements a function of its own",
          .examples =
              "Examples:\n"
              "  rehome extract src/order.cpp:20-27 --name addTax\n"
              "  rehome extract src/order.cpp:20-27 --name addTax --diff > extract.patch",
          .addFlags = addExtractFlags,
          .run = runExtract};
}

Subcommand applyCommand() {
  return {.name = "apply",
          .summary = "Carry out a suggestion",
          .examples = "Example:\n  rehome apply 3f9a1c41d07bdd --widen accessor",
          .addFlags = addApplyFlags,
          .run = runApply};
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
