#include "cli/commands/impact_commands.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/edit_commands.h"
#include "cli/formats/measure_output.h"
#include "cli/formats/metrics_output.h"
#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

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

}  // namespace

ExitStatus runMetrics(const Arguments& arguments, const Configuration& configuration,
                      Console& console) {
  Session session(configuration.settings, console.reporter());
  const MetricsReport report = reportMetrics(session, arguments.operands);
  MetricsDetail detail =
      arguments.operands.empty() ? MetricsDetail::Worst : MetricsDetail::EveryClass;
  if (arguments.impact.withMethods ||
      (!arguments.operands.empty() && !anyOf(arguments.operands, isFolder)))
    detail = MetricsDetail::Methods;
  console.print(configuration.format == Format::Json
                    ? jsonDocument(toJson(report), console.warnings())
                    : renderText(report, detail, console.outPainter()));
  return ExitStatus::Done;
}

ExitStatus runMeasure(const Arguments& arguments, const Configuration& configuration,
                      Console& console) {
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
    std::vector<std::string> ids;
    std::vector<ProposedEdit> edits;
    for (const std::string& id : arguments.operands) {
      if (contains(ids, id)) continue;
      ids.push_back(id);
      edits.push_back(proposeSuggestion(session, id, arguments.move));
    }
    result = measureSuggestions(ids, std::move(edits), request, session);
    if (!result.refusals.empty())
      return reportRefusals(result.refusals, configuration.format, session.index().sources(),
                            console);
  }
  const Format format = configuration.format;
  console.print(format == Format::Json   ? jsonDocument(toJson(result), console.warnings())
                : format == Format::Html ? renderHtml(result, console.warnings())
                                         : renderText(result, console.outPainter()));
  const bool fails = flags.failAbove && anyOf(result.variants, [&](const Variant& one) {
                       return one.measurement && one.measurement->risesAbove(*flags.failAbove);
                     });
  if (fails) console.note(fmt::format("That is an increase of more than {:g}%.", *flags.failAbove));
  return fails ? ExitStatus::Findings : ExitStatus::Done;
}

}  // namespace rehome
