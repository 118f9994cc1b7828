#include "cli/commands/suggest_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands/batch_flags.h"
#include "cli/commands/shared_flags.h"
#include "cli/formats/first_screen.h"
#include "cli/formats/json_output.h"
#include "cli/formats/report.h"
#include "cli/formats/text_output.h"
#include "pipeline/explain.h"
#include "pipeline/review.h"
#include "pipeline/suggest.h"
#include "support/text.h"

namespace rehome {
namespace {

void addSuggestFlags(CLI::App& command, Arguments& arguments) {
  addScopeOperands(command, arguments, "Files, folders or classes (default: the whole project)");
  addKindFlag(command, arguments);
  command.add_flag("--all", arguments.all, "Drop the confidence threshold");
  addLimitFlag(
      command, arguments,
      fmt::format("Show so many as text (default: {}; with --all or 0, every one)", kFirstScreen));
  addDiffsFlag(command, arguments);
  command.add_flag("--signals", arguments.showsSignals,
                   "Add to the JSON what each confidence rests on");
  addBatchFlags(command, arguments.batch);
}

ExitStatus runSuggest(Invocation& call) {
  const Arguments& arguments = call.arguments();
  Console& console = call.console();
  const SuggestResult result =
      suggest(call.session(), {arguments.operands, arguments.all, arguments.kinds});
  finishBatch(arguments.batch, result.openRequests, console);
  const DraftDiffs diffs = call.format() == Format::Html
                               ? draftDiffs(result.suggestions, arguments.mostDiffs, call.session())
                               : DraftDiffs();
  const SuggestionReport report{.result = result,
                                .sources = call.session().index().sources(),
                                .warnings = console.warnings(),
                                .limit = arguments.limit.value_or(arguments.all ? 0 : kFirstScreen),
                                .showsSignals = arguments.showsSignals,
                                .diffs = diffs};
  console.print(render(report, call.format(), console.outPainter()));
  noteUnshown(result.suggestions.size(), call.format(), console);
  return ExitStatus::Done;
}

void addReviewFlags(CLI::App& command, Arguments& arguments) {
  addScopeOperands(command, arguments, "Files, folders or classes (default: the whole project)");
  addKindFlag(command, arguments);
  command.add_flag("--all", arguments.all, "Include weak extractions and hints");
}

ExitStatus runReview(Invocation& call) {
  const Arguments& arguments = call.arguments();
  Console& console = call.console();
  const Review result =
      review(call.session(), {arguments.operands, arguments.all, arguments.kinds});
  if (result.omitted > 0)
    console.warn(fmt::format("left out {}. Name a path or a class, or raise --llm-budget.",
                             counted(result.omitted, "briefing")));
  console.print(call.format() == Format::Json ? renderJson(result, console.warnings())
                                              : renderText(result));
  console.note(fmt::format("{}, of about {} tokens.", counted(result.pages.size(), "briefing"),
                           result.tokens));
  return ExitStatus::Done;
}

void addExplainFlags(CLI::App& command, Arguments& arguments) {
  addMethodOperands(command, arguments)->expected(1);
  command.add_option("--to", arguments.target, "The class to consider (default: the best one)")
      ->type_name("CLASS");
}

ExitStatus runExplain(Invocation& call) {
  Console& console = call.console();
  const Explanation result =
      explain(call.session(), call.arguments().operands.front(), call.arguments().target);
  const TextOutput text(console.outPainter(), call.session().index().sources());
  console.print(call.format() == Format::Json ? renderJson(result, console.warnings())
                                              : text.render(result));
  return ExitStatus::Done;
}

}  // namespace

Subcommand suggestCommand() {
  return {.name = "suggest",
          .summary = "List the methods that belong in another class, or other kinds of suggestion",
          .examples =
              "Examples:\n"
              "  rehome suggest\n"
              "  rehome suggest src/net shop::Order --all\n"
              "  rehome suggest src/order.cpp --kind extract-method\n"
              "  rehome suggest src --kind duplicate-code,duplicate-constant\n"
              "  rehome suggest -p out/debug --format json\n"
              "  rehome suggest --llm ollama:qwen3:4b",
          .addFlags = addSuggestFlags,
          .run = runSuggest,
          .formats = reportFormats()};
}

Subcommand reviewCommand() {
  return {.name = "review",
          .summary = "Print the briefing that a language model would get, without asking one",
          .examples =
              "Examples:\n"
              "  rehome review shop::Order\n"
              "  rehome review src/net --kind all --format json",
          .addFlags = addReviewFlags,
          .run = runReview};
}

Subcommand explainCommand() {
  return {.name = "explain",
          .summary = "Give the evidence for a method, or why it is not suggested or cannot move",
          .examples =
              "Examples:\n"
              "  rehome explain shop::Order::shippingCost\n"
              "  rehome explain src/order.cpp:41 --to Address",
          .addFlags = addExplainFlags,
          .run = runExplain};
}

}  // namespace rehome
