#include "cli/commands/suggest_commands.h"

#include <CLI/CLI.hpp>

#include "cli/commands/shared_flags.h"
#include "cli/formats/json_output.h"
#include "cli/formats/report.h"
#include "cli/formats/text_output.h"
#include "pipeline/explain.h"
#include "pipeline/suggest.h"

namespace rehome {
namespace {

void addSuggestFlags(CLI::App& command, Arguments& arguments) {
  addScopeOperands(command, arguments, "Files, folders or classes (default: the whole project)");
  addKindFlag(command, arguments);
  command.add_flag("--all", arguments.all, "Drop the confidence threshold");
}

ExitStatus runSuggest(Invocation& call) {
  const Arguments& arguments = call.arguments();
  Console& console = call.console();
  const SuggestResult result =
      suggest(call.session(), {arguments.operands, arguments.all, arguments.kinds});
  console.print(render({result, call.session().index().sources(), console.warnings()},
                       call.format(), console.outPainter()));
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
