#include "cli/commands/check_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands/shared_flags.h"
#include "cli/formats/report.h"
#include "cli/formats/wording.h"
#include "pipeline/check/check.h"
#include "pipeline/check/git_hook.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/os/workers.h"
#include "support/text.h"

namespace rehome {
namespace {

using namespace std::chrono_literals;

// Somebody waits for a commit; nobody waits for CI.
constexpr std::chrono::milliseconds kCommitBudget = 20s;
constexpr std::chrono::milliseconds kOtherBudget = 600s;

/// What the process that checks hands back.
struct CheckOutcome {
  std::string output;
  Warnings warnings;  ///< Those worth showing.
  std::size_t findings = 0;
  bool touchesFunctions = false;
  std::string error;
  std::string remedy;
};

CheckOutcome examineChange(const Arguments& arguments, const Configuration& configuration,
                           Console& console) {
  Warnings warnings = configuration.warnings;
  const Reporter reporter{.warn = [&](const std::string& message) { warnings.push_back(message); },
                          .detail = console.reporter().detail};
  try {
    const CheckResult result =
        check(configuration.settings, {arguments.staged, arguments.since, arguments.operands},
              arguments.kinds, reporter);
    if (result.foundNoDatabase) warnings.emplace_back(kFlagsAreGuessed);
    const Coverage& coverage = result.found.coverage;
    if (!coverage.isComplete())
      warnings.push_back(fmt::format("rehome checked only part of this change. {}. {}",
                                     coverage.description(), coverage.gaps.front().remedy));
    const Sources sources(configuration.settings.index.root, result.overlay);
    const bool found = !result.found.suggestions.empty();
    // A warning on every commit would teach people not to read the one that matters.
    const bool warns = found || !coverage.isComplete() || arguments.verbosity == Verbosity::Verbose;
    DraftDiffs diffs;
    if (found && configuration.format == Format::Html) {
      Settings changed = configuration.settings;
      changed.index.overlay = result.overlay;
      Session session(changed, reporter);
      diffs = draftDiffs(result.found.suggestions, arguments.mostDiffs, session);
    }
    return {.output = render({.result = result.found,
                              .sources = sources,
                              .warnings = warnings,
                              .isOfChange = true,
                              .diffs = diffs},
                             configuration.format, console.outPainter()),
            .warnings = warns ? warnings : Warnings(),
            .findings = result.found.suggestions.size(),
            .touchesFunctions = result.editedFunctions > 0};
  } catch (const Error& error) {
    return {.error = error.what(), .remedy = error.remedy()};
  }
}

/// In a process of its own, which may crash or be stopped. Its finished parses stay in the cache.
JobResult examineWithin(std::chrono::milliseconds budget, const Arguments& arguments,
                        const Configuration& configuration, Console& console) {
  JobResult result;
  runInWorkers(
      1, {.timeout = budget},
      [&](std::size_t) { return encode(examineChange(arguments, configuration, console)); },
      [&](std::size_t, JobResult finished) { result = std::move(finished); });
  return result;
}

ExitStatus letThrough(std::string_view cause, std::string_view remedy, Format format,
                      const Path& root, Console& console) {
  console.warn(oneLine(fmt::format("rehome did not check this change: {}. {}", cause, remedy)));
  console.print(render({.result = {.coverage = {.wasGivenUp = true}},
                        .sources = Sources(root),
                        .warnings = console.warnings(),
                        .isOfChange = true},
                       format, {}));
  return ExitStatus::Done;
}

ExitStatus checkWith(Configuration configuration, const Arguments& arguments, Console& console) {
  console.setColour(configuration.colour);
  // A model or an embedder from the settings is not used, so that no commit is sent to it unasked.
  if (!arguments.has("llm")) configuration.settings.llm.spec = configuration.checkLlm;
  if (!arguments.has("embedder")) configuration.settings.embedder = {};
  const auto budget =
      configuration.timeBudget.value_or(arguments.staged ? kCommitBudget : kOtherBudget);
  const JobResult job = examineWithin(budget, arguments, configuration, console);
  const auto outcome = decode<CheckOutcome>(job.bytes);
  if (!outcome) {
    const std::string remedy =
        job.exceeded == Exceeded::Time
            ? fmt::format("Raise --time-budget from {:g} s, or run rehome index.",
                          std::chrono::duration<double>(budget).count())
            : "Please report this, with the output of -v.";
    if (!arguments.staged) throw Error("the check " + job.failure, remedy);
    return letThrough("it " + job.failure, remedy, configuration.format,
                      configuration.settings.index.root, console);
  }
  if (!outcome->error.empty()) throw Error(outcome->error, outcome->remedy);
  for (const std::string& warning : outcome->warnings) console.warn(warning);
  if (!outcome->touchesFunctions && !arguments.operands.empty() && console.canAsk())
    console.note("No function there has changed since HEAD. For older code, run rehome suggest.");
  console.print(outcome->output);
  noteUnshown(outcome->findings, configuration.format, console);
  return outcome->findings > 0 && arguments.strict ? ExitStatus::Findings : ExitStatus::Done;
}

/// The options given to `hook install`, as the check that runs in the root needs them.
std::vector<std::string> optionsToPassOn(const Arguments& arguments, const Path& root) {
  std::vector<std::string> words;
  if (arguments.strict) words.emplace_back("--strict");
  if (arguments.kinds != Arguments().kinds) words.push_back("--kind=" + join(arguments.kinds, ","));
  for (const auto& [key, values] : arguments.flags) {
    for (const std::string& value : values) {
      const std::string path = "./" + realPath(value).lexically_relative(root).string();
      words.push_back(fmt::format("--{}={}", key, key == "build-dir" ? path : value));
    }
  }
  return words;
}

std::string describe(const HookOutcome& outcome, bool strict) {
  using Kind = HookOutcome::Kind;
  const std::string file = relativeIfUnder(outcome.file, realPath("."));
  const std::string_view effect = strict ? "It stops a commit that misplaces a method."
                                         : "It comments on a commit, and never stops one.";
  switch (outcome.kind) {
    case Kind::Created: return fmt::format("Installed {}. {}", file, effect);
    case Kind::Joined: return fmt::format("Added rehome to the existing {}. {}", file, effect);
    case Kind::Chained:
      return fmt::format(
          "Installed {0}, which also runs the former one, now {0}.before-rehome. {1}", file,
          effect);
    case Kind::Updated: return fmt::format("Updated rehome's part of {}. {}", file, effect);
    case Kind::Removed: return fmt::format("Removed rehome from {}.", file);
    case Kind::Absent: return fmt::format("rehome is not in {}, so nothing was changed.", file);
  }
  return "";
}

void addCheckFlags(CLI::App& command, Arguments& arguments) {
  CLI::Option* files = command
                           .add_option("files", arguments.operands,
                                       "Only the changes in these (default: all since HEAD)")
                           ->type_name("FILE");
  CLI::Option* staged =
      command.add_flag("--staged", arguments.staged, "What the next commit would hold")
          ->excludes(files);
  command.add_option("--since", arguments.since, "All since HEAD's history left this revision's")
      ->type_name("REV")
      ->excludes(staged)
      ->each([](const std::string& revision) {
        if (revision.empty()) throw CLI::ValidationError("the revision is empty");
      });
  addKindFlag(command, arguments);
  addDiffsFlag(command, arguments);
  command.add_flag("--strict", arguments.strict, "Exit with status 1 if there is a finding");
}

ExitStatus runCheck(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Path root = call.root();
  const auto prepareAndCheck = [&] {
    Configuration configuration = configure(root, arguments.flags);
    call.recover();
    return checkWith(std::move(configuration), arguments, call.console());
  };
  if (!arguments.staged) return prepareAndCheck();
  // Wrong usage is still an error. Whatever else goes wrong must not cost the user a commit.
  const Format format = configureByFlags(arguments.flags).format;
  // git gives GIT_DIR to the hooks of a repository that lies elsewhere.
  if (!environmentVariable("GIT_DIR")) requireWorkTree(root);
  try {
    return prepareAndCheck();
  } catch (const Error& error) {
    return letThrough(error.what(), error.remedy(), format, root, call.console());
  }
}

void addHookFlags(CLI::App& command, Arguments& arguments) {
  restrictToChoices(
      command.add_option("action", arguments.operands, "Other options are passed on to the check"),
      "install|uninstall");
  addKindFlag(command, arguments);
  command.add_flag("--strict", arguments.strict, "Stop a commit that has a finding");
}

ExitStatus runHook(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Path root = findRootFor(".");
  configureByFlags(arguments.flags);
  call.recover();
  const HookOutcome outcome = arguments.operands.front() == "install"
                                  ? installHook(root, optionsToPassOn(arguments, root))
                                  : uninstallHook(root);
  call.console().print(printable(describe(outcome, arguments.strict)) + '\n');
  return ExitStatus::Done;
}

}  // namespace

Subcommand checkCommand() {
  return {
      .name = "check",
      .summary = "Report only what a change misplaces",
      .examples =
          "Examples:\n  rehome check --staged\n  rehome check --since origin/main --format github",
      .addFlags = addCheckFlags,
      .run = runCheck,
      .formats = reportFormats(),
      // Not even a fault in the settings may stop a commit.
      .preparesItself = true};
}

Subcommand hookCommand() {
  return {
      .name = "hook",
      .summary = "Check each commit, from git's pre-commit hook",
      .examples = "Examples:\n  rehome hook install\n  rehome hook install --strict -p out/debug",
      .addFlags = addHookFlags,
      .run = runHook,
      // It reads no settings file, so that a broken one cannot keep the hook installed.
      .preparesItself = true};
}

}  // namespace rehome
