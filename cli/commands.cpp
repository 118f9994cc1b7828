#include "cli/commands.h"

#include <fmt/core.h>

#include <csignal>

#include "cli/chat/chat.h"
#include "cli/commands/check_commands.h"
#include "cli/commands/edit_commands.h"
#include "cli/commands/evaluation_commands.h"
#include "cli/commands/impact_commands.h"
#include "cli/formats/json_output.h"
#include "cli/formats/report.h"
#include "cli/formats/text_output.h"
#include "cli/formats/wording.h"
#include "rewrite/journal/journal.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The first operand decides, if it is a path or FILE:LINE.
Path rootFor(const Arguments& arguments) {
  const std::string first = arguments.operands.empty() ? "" : arguments.operands.front();
  for (const std::string& path : {first, first.substr(0, first.rfind(':'))}) {
    if (isFile(path) || isFolder(path)) return findRootFor(path);
  }
  return findRootFor(".");
}

bool canWrite(std::string_view command, Format format) {
  if (format == Format::Text || isOneOf(command, {"suggest", "check"})) return true;
  if (format == Format::Json) return command != "chat";
  if (command == "measure") return format == Format::Html;
  return command == "eval" && (format == Format::Markdown || format == Format::Html);
}

/// A format from a file or a variable holds only for the commands that have it.
Configuration configureFor(const Arguments& arguments) {
  Configuration configuration = configure(rootFor(arguments), arguments.flags);
  if (canWrite(arguments.command, configuration.format)) return configuration;
  if (arguments.has("format")) {
    throw Error(
        fmt::format("{} has no {} format", arguments.command, arguments.flags.at("format").back()),
        "Leave out --format. suggest and check have every format.");
  }
  configuration.format = Format::Text;
  return configuration;
}

ExitStatus runGenerate(std::string_view what, Console& console) {
  const ProgramGuide guide = describeProgram();
  console.print(what == "man" ? manPage(guide) : completionScript(guide, what));
  return ExitStatus::Done;
}

ExitStatus runDoctor(const Configuration& configuration, Console& console) {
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

ExitStatus run(const Arguments& arguments, Console& console) {
  if (arguments.command == "generate") return runGenerate(arguments.operands.front(), console);
  if (arguments.command == "check") return runCheck(arguments, rootFor(arguments), console);
  if (arguments.command == "hook") return runHook(arguments, findRootFor("."), console);
  Configuration configuration = configureFor(arguments);
  // Somebody may be waiting for a hook or a chat meanwhile.
  configuration.settings.index.workers.yields =
      isOneOf(arguments.command, {"index", "mine", "eval"});
  console.setColour(configuration.colour);
  for (const std::string& warning : configuration.warnings) console.warn(warning);
  if (arguments.command == "doctor") return runDoctor(configuration, console);
  if (arguments.command == "mine") return runMine(arguments, configuration, console);
  if (arguments.command == "eval") return runEval(arguments, configuration, console);
  if (arguments.command == "undo")
    return runUndo(configuration.settings.index.root, configuration.format, console);
  if (const auto interrupted = Journal(configuration.settings.index.root).recover()) {
    console.warn(fmt::format("'{}' was cut short, so its files are back as they were before it",
                             interrupted->description));
  }
  if (arguments.command == "metrics") return runMetrics(arguments, configuration, console);
  if (arguments.command == "measure") return runMeasure(arguments, configuration, console);
  if (arguments.command == "chat") return runChat(arguments, configuration.settings, console);

  Session session(configuration.settings, console.reporter());
  if (session.index().flagsAreGuessed() && !session.catalogue().files().empty())
    console.warn(std::string(kFlagsAreGuessed));
  if (isOneOf(arguments.command, {"move", "extract", "apply"}))
    return runEdit(arguments, configuration.format, session, console);
  const bool json = configuration.format == Format::Json;
  const Sources& sources = session.index().sources();
  if (arguments.command == "suggest") {
    const SuggestResult result =
        suggest(session, {arguments.operands, arguments.all, arguments.kinds});
    console.print(
        render({result, sources, console.warnings()}, configuration.format, console.outPainter()));
  } else if (arguments.command == "explain") {
    const Explanation result = explain(session, arguments.operands.front(), arguments.target);
    console.print(json ? renderJson(result, console.warnings())
                       : TextOutput(console.outPainter(), sources).render(result));
  } else {
    const IndexSummary summary = indexProject(session, arguments.shards);
    console.print(json ? renderJson(summary, console.warnings()) : renderText(summary));
  }
  return ExitStatus::Done;
}

}  // namespace

ExitStatus runCommandLine(int count, const char* const* words) {
  // A write past a size limit then fails as on a full disk. Commands do not inherit a handler.
  std::signal(SIGXFSZ, [](int) {});
  Console console(Verbosity::Normal);
  try {
    const auto read = readArguments(count, words);
    if (const auto* help = std::get_if<std::string>(&read)) {
      console.print(*help);
      return ExitStatus::Done;
    }
    const auto& arguments = std::get<Arguments>(read);
    console = Console(arguments.verbosity);
    return run(arguments, console);
  } catch (const Error& error) {
    console.fail(error);
  } catch (const std::exception& fault) {
    console.failInternally(fault);
  }
  return ExitStatus::Failed;
}

}  // namespace rehome
