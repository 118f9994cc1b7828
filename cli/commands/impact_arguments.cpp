#include "cli/commands/impact_arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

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

void addMeasure(CLI::App& measure, std::vector<std::string>& operands, ImpactArguments& arguments) {
  MeasureRequest& request = arguments.request;
  CLI::Option* ids =
      measure.add_option("id", operands, "A suggestion, or several to combine")->type_name("ID");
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
  measure.footer(
      "Examples:\n  rehome measure 3f9a1c --build 'cmake -B b && cmake --build b' \\\n"
      "      --workload 'b/bench {size}' --sizes 1000,100000\n"
      "  rehome measure --between main HEAD --build make --workload ./bench --fail-above 5");
}

}  // namespace

void addImpactCommands(CLI::App& app, std::vector<std::string>& operands,
                       ImpactArguments& arguments) {
  CLI::App& metrics =
      *app.add_subcommand("metrics", "Give size, complexity, cohesion and coupling");
  metrics.add_option("scope", operands, "Files, folders or classes (default: the whole project)")
      ->type_name("PATH|CLASS");
  metrics.add_flag("--all", arguments.withMethods, "List every class and every method");
  metrics.footer("Examples:\n  rehome metrics\n  rehome metrics shop::Order src/net --format json");
  addMeasure(
      *app.add_subcommand("measure", "Measure what a change costs in time, memory and energy"),
      operands, arguments);
}

}  // namespace rehome
