#include "cli/commands/setup_commands.h"

#include <CLI/CLI.hpp>

#include "cli/commands/shared_flags.h"
#include "cli/formats/json_output.h"
#include "cli/formats/text_output.h"
#include "pipeline/status.h"
#include "pipeline/stranded_state.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

ExitStatus runIndex(Invocation& call) {
  const IndexSummary summary = indexProject(call.session(), call.arguments().shards);
  call.console().print(call.format() == Format::Json
                           ? renderJson(summary, call.console().warnings())
                           : renderText(summary));
  return ExitStatus::Done;
}

void addDoctorFlags(CLI::App& command, Arguments& arguments) {
  command.add_flag(
      "--adopt", arguments.adopts,
      "Trust the undo journal and dismissals that you stored from another home folder");
}

ExitStatus runDoctor(Invocation& call) {
  const Configuration& configuration = call.configuration();
  Console& console = call.console();
  if (call.arguments().adopts)
    console.note(adoptStrandedState(configuration.settings.index.root)
                     .value_or("There is nothing to adopt."));
  auto checkups = examine(configuration.settings, console.reporter());
  checkups.insert(checkups.begin() + 1,
                  {"settings", configuration.files.empty() ? "no file; the defaults"
                                                           : join(configuration.files, ", ")});
  console.print(configuration.format == Format::Json ? renderJson(checkups, console.warnings())
                                                     : renderText(checkups, console.outPainter()));
  const bool broken =
      anyOf(checkups, [](const Checkup& one) { return one.verdict == Checkup::Verdict::Broken; });
  return broken ? ExitStatus::Failed : ExitStatus::Done;
}

void addGenerateFlags(CLI::App& command, Arguments& arguments) {
  restrictToChoices(command.add_option("what", arguments.operands, "The man page, or a shell"),
                    "man|bash|zsh|fish");
}

ExitStatus runGenerate(Invocation& call) {
  const std::string& what = call.arguments().operands.front();
  const ProgramGuide guide = describeProgram();
  call.console().print(what == "man" ? manPage(guide) : completionScript(guide, what));
  return ExitStatus::Done;
}

}  // namespace

Subcommand indexCommand() {
  return {.name = "index",
          .summary = "Parse the whole project ahead of time",
          .examples =
              "Examples:\n"
              "  rehome index -j 8\n"
              "  parallel rehome index -j 1 --shard {}/4 ::: 1 2 3 4\n"
              "  rehome index --merge index-*-of-4.shard",
          .addFlags = [](CLI::App& command,
                         Arguments& arguments) { addShardFlags(command, arguments.shards); },
          .run = runIndex,
          .isBackgroundWork = true};
}

Subcommand doctorCommand() {
  return {.name = "doctor",
          .summary = "Show what was found: compiler, database, embedder and model",
          .examples = "Example:\n  rehome doctor --llm ollama:qwen3:4b",
          .addFlags = addDoctorFlags,
          .run = runDoctor};
}

Subcommand generateCommand() {
  return {.name = "generate",
          .summary = "Print the man page, or a shell's completions",
          .examples = "Example:\n  rehome generate man | man -l -",
          .addFlags = addGenerateFlags,
          .run = runGenerate,
          .preparesItself = true};
}

}  // namespace rehome
