#include "cli/commands/evaluation_commands.h"

#include <fmt/core.h>

#include "cli/formats/evaluation_report.h"
#include "cli/formats/extraction_report.h"
#include "cli/formats/replay_report.h"
#include "evaluation/mining/miner.h"
#include "evaluation/studies/mined_study.h"
#include "evaluation/studies/seeded_study.h"
#include "prompts/clients/llm_client.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

SeededRequest seededRequest(const Arguments& arguments) {
  const EvaluationArguments& flags = arguments.evaluation;
  SeededRequest request{{}, flags.seeded, flags.seed, flags.runs};
  for (const std::string& folder : arguments.operands.empty()
                                       ? std::vector<std::string>{findRootFor(".")}
                                       : arguments.operands) {
    if (!isFolder(folder))
      throw Error(fmt::format("{} is no folder", folder),
                  "With --seeded, name the roots of projects.");
    request.projects.push_back(configure(realPath(folder), arguments.flags).settings);
  }
  return request;
}

MinedRequest minedRequest(const Arguments& arguments, const Batch& batch) {
  // The settings of whatever project holds the oracle say nothing about the repositories in it.
  MinedRequest request{{},
                       arguments.evaluation.repos,
                       configure(batch.folder(), arguments.flags).settings,
                       arguments.evaluation.runs};
  for (const std::string& file : arguments.operands) append(request.moves, readOracle(file));
  return request;
}

void finish(Batch& batch, const Arguments& arguments, Console& console) {
  batch.finish();
  if (!arguments.shards.output.empty())
    console.note(fmt::format("Wrote {}.", arguments.shards.output.string()));
}

std::string render(const Scorecard& card, Format format, const Console& console) {
  if (format == Format::Json) return renderScorecardJson(card, console.warnings());
  if (format == Format::Markdown) return renderScorecardMarkdown(card);
  if (format == Format::Html) return renderScorecardHtml(card);
  return renderScorecardText(card, console.outPainter());
}

ExitStatus runReplay(const Arguments& arguments, const Configuration& configuration,
                     Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  if (configuration.format == Format::Html)
    throw Error("--replay has no HTML report", "Choose --format text, markdown or json.");
  Batch batch(flags.cache, configuration.settings.index.workers, console.reporter(),
              arguments.shards);
  ReplayRequest request{minedRequest(arguments, batch), flags.hints, flags.mostUnits};
  const Path beside = Path(arguments.operands.front()).replace_extension(".hints.json");
  if (request.hints.empty() && isFile(beside)) request.hints = beside;
  const auto cases = replay(request, batch);
  finish(batch, arguments, console);
  console.print(renderReplay(cases, configuration.format, console));
  return ExitStatus::Done;
}

ExitStatus runExtractionStudy(const Arguments& arguments, const Configuration& configuration,
                              Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  if (arguments.kinds != std::vector<std::string>{"extract-method"} || flags.seeded == 0 ||
      !flags.weights.empty()) {
    throw Error(
        "eval measures one kind at a time, and extract-method only on seeded cases with the "
        "built-in weights",
        "Write: rehome eval --seeded N --kind extract-method");
  }
  if (configuration.settings.llm.spec != "off")
    console.warn("this study ranks without the language model");
  Batch batch(flags.cache, configuration.settings.index.workers, console.reporter(),
              arguments.shards);
  const auto cases =
      studySeededExtractions(seededRequest(arguments), !flags.signals.empty(), batch);
  finish(batch, arguments, console);
  if (!flags.signals.empty()) writeSignals(cases, flags.signals);
  console.print(renderExtractionStudy(cases, configuration.format, console));
  return ExitStatus::Done;
}

}  // namespace

ExitStatus runMine(const Arguments& arguments, const Configuration& configuration,
                   Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  const IndexOptions& options = configuration.settings.index;
  Batch batch(flags.cache, options.workers, console.reporter(), arguments.shards);
  const MiningResult result = mine({arguments.operands.front(), flags.name, flags.range,
                                    flags.since, flags.until, options.excluded},
                                   batch);
  finish(batch, arguments, console);
  for (const OracleMove& move : result.moves) console.print(lineOf(move));
  console.note(fmt::format("Found {} in {}.", counted(result.moves.size(), "move"),
                           counted(result.commits, "commit")));
  return result.isComplete ? ExitStatus::Done : ExitStatus::Failed;
}

ExitStatus runEval(const Arguments& arguments, const Configuration& configuration,
                   Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  if (arguments.kinds != Arguments().kinds)
    return runExtractionStudy(arguments, configuration, console);
  if (flags.seeded == 0 && (arguments.operands.empty() || flags.repos.empty())) {
    throw Error("eval has nothing to measure on",
                "Give a file of moves and --repos DIR, or --seeded N. See rehome eval --help.");
  }
  if (flags.replay) return runReplay(arguments, configuration, console);
  // A wrong setting should fail before the long work, and not as a miss in each case.
  const std::string modelName = configuration.settings.llm.spec == "off"
                                    ? "none"
                                    : makeLlmClient(configuration.settings.llm)->description();
  Store unused;
  makeEmbedder(configuration.settings.embedder, Catalogue({}), unused, console.reporter());
  const ModelSet models = flags.weights.empty() ? ModelSet() : readWeights(flags.weights);
  Batch batch(flags.cache, configuration.settings.index.workers, console.reporter(),
              arguments.shards);
  const Study study = flags.seeded > 0
                          ? studySeededMoves(seededRequest(arguments), models, batch)
                          : studyMinedMoves(minedRequest(arguments, batch), models, batch);
  finish(batch, arguments, console);
  if (!flags.signals.empty()) writeSignals(study, flags.signals);
  const Settings& settings = configuration.settings;
  Scorecard card = scoreStudy(study, models, {settings.threshold, settings.top, flags.split});
  card.embedder = settings.embedder.spec;
  card.llm = modelName;
  console.print(render(card, configuration.format, console));
  return ExitStatus::Done;
}

}  // namespace rehome
