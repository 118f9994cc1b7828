#include "cli/commands/impact_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <nlohmann/json.hpp>

#include <utility>
#include "cli/commands/move_flags.h"
#include "cli/commands/shared_flags.h"
#include "cli/edit_dialogue.h"
#include "cli/formats/measure_output.h"
#include "cli/formats/metrics_output.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/recall.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kWorstShown = 20;

std::vector<std::uint64_t> sizesIn(const std::string& list) {
  std::vector<std::uint64_t> sizes;
  for (const std::string_view item : split(list, ",")) {
    const auto size = wholeNumber<std::uint64_t>(trim(item));
    if (!size || contains(sizes, *size)) {
      throw CLI::ValidationError(
          fmt::format("'{}' is not a list of different whole numbers, such as 100,10000", list));
    }
    sizes.push_back(*size);
  }
  return sizes;
}

double percentIn(std::string_view text) {
  const std::string_view digits = text.substr(0, text.size() - std::size_t(text.ends_with('%')));
  double percent = -1;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), percent);
  if (parsed.ptr == digits.data() + digits.size() && percent >= 0) return percent;
  throw CLI::ValidationError(fmt::format("'{}' is not a percentage, such as 5 or 2.5", text));
}

void addMeasureFlags(CLI::App& measure, Arguments& all) {
  ImpactArguments& arguments = all.impact;
  MeasureRequest& request = arguments.request;
  CLI::Option* ids = measure.add_option("id", all.operands, "A suggestion, or several to combine")
                         ->type_name("ID");
  CLI::Option* patch = measure.add_option("--patch", arguments.patch, "Measure a unified diff")
                           ->type_name("FILE")
                           ->excludes(ids);
  measure.add_option("--between", arguments.between, "Measure two revisions, the earlier first")
      ->type_name("REV")
      ->expected(2)
      ->excludes(ids, patch);
  measure.add_option("--build", request.build, "Configures and builds a fresh copy")
      ->type_name("CMD")
      ->required();
  measure.add_option("--workload", request.experiment.workload, "What to run; {size} is replaced")
      ->type_name("CMD")
      ->required();
  measure.add_option("--sizes", "The values of {size} (default: 100 to 1000000, by tens)")
      ->type_name("N,...")
      ->expected(1)
      ->each([&](const std::string& list) { request.experiment.sizes = sizesIn(list); });
  measure.add_option("--runs", request.experiment.pairs, "Pairs of runs for a size (default: 30)")
      ->type_name("N")
      ->check(CLI::Range(1, 2000).description(""));
  measure.add_option("--fail-above", "Exit with status 1 after an increase by more than this")
      ->type_name("PERCENT")
      ->expected(1)
      ->each([&](const std::string& text) { arguments.failAbove = percentIn(text); });
  measure
      .add_option("--coverage", request.coverageBuild, "A build with --coverage, to see what runs")
      ->type_name("CMD");
  measure.add_option("--best", request.best, "Combinations to measure (default: 3)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  measure.add_option("--powercap", request.experiment.powercap, "Where the energy counters are")
      ->type_name("DIR")
      ->envname("REHOME_POWERCAP");
  addMoveOptions(measure, all.move);
}

void addMetricsFlags(CLI::App& metrics, Arguments& arguments) {
  addScopeOperands(metrics, arguments, "Files, folders or classes (default: the whole project)");
  metrics.add_flag("--all", arguments.impact.withMethods, "List every class and every method");
  std::vector<std::string_view> columns;
  for (const MetricsColumn& column : metricsColumns()) columns.push_back(column.name);
  metrics.add_option("--sort")
      ->description("Put the worst first by " + join(columns, ", "))
      ->type_name("COLUMN")
      ->expected(1)
      ->each([&arguments, columns](const std::string& typed) {
        // The table's heading for the first is MI.
        const std::string name = toLower(typed);
        const auto all = metricsColumns();
        arguments.impact.order =
            name == "mi" ? all.data()
                         : findIf(all, [&](const MetricsColumn& one) { return one.name == name; });
        if (arguments.impact.order == nullptr)
          throw CLI::ValidationError(fmt::format("'{}' is none of {}", typed, join(columns, ", ")));
      });
  metrics.add_flag("--functions", arguments.impact.ranksFunctions, "Rank functions, not classes");
  addLimitFlag(metrics, arguments,
               fmt::format("List only so many (default: {} as text; 0 for all)", kWorstShown));
}

MeasureRequest measureRequestOf(const Arguments& arguments) {
  const ImpactArguments& flags = arguments.impact;
  if (arguments.operands.empty() && flags.patch.empty() && flags.between.empty()) {
    throw Error("measure has no change to measure",
                "Give the ids of suggestions, --patch FILE or --between REV REV.");
  }
  MeasureRequest request = flags.request;
  Experiment& experiment = request.experiment;
  if (trim(experiment.workload).empty())
    throw Error("the workload is empty", "Give --workload a command, such as './bench {size}'.");
  const bool takesSize = hasSubstring(experiment.workload, "{size}");
  if (takesSize && experiment.sizes.empty())
    experiment.sizes = {100, 1000, 10'000, 100'000, 1'000'000};
  if (!takesSize && experiment.sizes.size() > 1) {
    throw Error("the workload has no {size}, so every size would run the same",
                "Put {size} where the number belongs, or leave out --sizes.");
  }
  return request;
}

void warnOfTheOriginal(const MeasureRequest& request, const Path& root, Console& console) {
  for (const std::string& command : {request.build, request.experiment.workload}) {
    if (!hasSubstring(command + ' ', root.native() + '/') &&
        !hasSubstring(command + ' ', root.native() + ' '))
      continue;
    console.warn(fmt::format(
        "`{}` names the project's own folder, which holds neither version. A relative path "
        "reaches the copy.",
        command));
  }
}

MeasureResult measureIds(const Arguments& arguments, const MeasureRequest& request,
                         Session& session, Console& console) {
  std::vector<std::string> ids;
  std::vector<Suggestion> suggestions;
  for (const std::string& id : arguments.operands) {
    Suggestion suggestion = recall(session, SoughtId(id));
    if (anyOf(suggestions, [&](const Suggestion& one) { return one.id == suggestion.id; }))
      continue;
    ids.push_back(id);
    suggestions.push_back(std::move(suggestion));
  }
  checkMoveFlags(arguments.move, suggestions, console);
  return measureSuggestions(ids, suggestions, arguments.move, request, session);
}

std::string render(const MeasureResult& result, Format format, const Console& console) {
  if (format == Format::Json) return jsonDocument(toJson(result), console.warnings());
  if (format == Format::Html) return renderHtml(result, console.warnings());
  return renderText(result, console.outPainter());
}

ExitStatus runMetrics(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Configuration& configuration = call.configuration();
  Console& console = call.console();
  Session session(configuration.settings, console.reporter());
  const MetricsReport report =
      reportMetrics(session, metricsRequestOf(arguments, configuration.format));
  console.print(configuration.format == Format::Json
                    ? jsonDocument(toJson(report), console.warnings())
                    : renderText(report, metricsDetailOf(arguments), console.outPainter()));
  return ExitStatus::Done;
}

ExitStatus runMeasure(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Configuration& configuration = call.configuration();
  Console& console = call.console();
  const ImpactArguments& flags = arguments.impact;
  const MeasureRequest request = measureRequestOf(arguments);
  const Path& root = configuration.settings.index.root;
  const Reporter reporter = console.reporter();
  warnOfTheOriginal(request, root, console);
  MeasureResult result;
  if (!flags.patch.empty()) {
    result = measurePatch(flags.patch, request, root, reporter);
  } else if (!flags.between.empty()) {
    result = measureRevisions(flags.between[0], flags.between[1], request, root, reporter);
  } else {
    Session session(configuration.settings, reporter);
    result = measureIds(arguments, request, session, console);
    if (!result.refusals.empty())
      return reportRefusals(result.refusals, configuration.format, session.index().sources(),
                            console);
  }
  console.print(render(result, configuration.format, console));
  const bool fails = flags.failAbove && anyOf(result.variants, [&](const Variant& one) {
                       return one.measurement && one.measurement->risesAbove(*flags.failAbove);
                     });
  if (fails) console.note(fmt::format("That is an increase of more than {:g}%.", *flags.failAbove));
  return fails ? ExitStatus::Findings : ExitStatus::Done;
}

}  // namespace

MetricsRequest metricsRequestOf(const Arguments& arguments, Format format) {
  const ImpactArguments& flags = arguments.impact;
  const bool isLong = flags.ranksFunctions || arguments.operands.empty();
  const bool isCut = isLong && format == Format::Text && !flags.withMethods;
  return {arguments.operands, flags.order, flags.ranksFunctions,
          arguments.limit.value_or(isCut ? kWorstShown : 0), format == Format::Text};
}

MetricsDetail metricsDetailOf(const Arguments& arguments) {
  const bool isNarrow = !arguments.operands.empty() && !anyOf(arguments.operands, isFolder);
  return arguments.impact.withMethods || isNarrow ? MetricsDetail::Methods : MetricsDetail::Classes;
}

Subcommand metricsCommand() {
  return {.name = "metrics",
          .summary = "Give size, complexity, cohesion and coupling",
          .examples =
              "Examples:\n  rehome metrics\n  rehome metrics --sort lines --limit 5\n"
              "  rehome metrics src --functions --sort complexity\n"
              "  rehome metrics shop::Order src/net --format json",
          .addFlags = addMetricsFlags,
          .run = runMetrics};
}

Subcommand measureCommand() {
  return {
      .name = "measure",
      .summary = "Measure what a change costs in time, memory and energy",
      .examples =
          "Examples:\n  rehome measure 3f9a1c41d07bdd --build 'cmake -B b && cmake --build b' \\\n"
          "      --workload 'b/bench {size}' --sizes 1000,100000\n"
          "  rehome measure --between main HEAD --build make --workload ./bench --fail-above 5",
      .addFlags = addMeasureFlags,
      .run = runMeasure,
      .formats = {Format::Text, Format::Json, Format::Html}};
}

}  // namespace rehome
