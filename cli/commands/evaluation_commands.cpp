#include "cli/commands/evaluation_commands.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands/batch_flags.h"
#include "cli/commands/shared_flags.h"
#include "cli/formats/evaluation_report.h"
#include "cli/formats/extraction_report.h"
#include "cli/formats/replay_report.h"
#include "cli/formats/reshaping_report.h"
#include "evaluation/mining/miner.h"
#include "evaluation/mining/oracle.h"
#include "evaluation/studies/mined_study.h"
#include "evaluation/studies/seeded_study.h"
#include "prompts/clients/llm_client.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

void addDate(CLI::App& command, const std::string& flag, std::string& date, const char* help) {
  command.add_option(flag, date, help)->type_name("DATE")->each([](const std::string& text) {
    if (!isDate(text))
      throw CLI::ValidationError(fmt::format("'{}' is not a date such as 2024-06-30", text));
  });
}

void addCache(CLI::App& command, std::string& folder) {
  command.add_option("--cache", folder, "Where finished work is kept (default: ~/.cache/rehome)")
      ->type_name("DIR");
}

void addMineFlags(CLI::App& mine, Arguments& all) {
  EvaluationArguments& arguments = all.evaluation;
  mine.add_option("repo", all.operands, "A clone, or a bare repository")->required()->expected(1);
  mine.add_option("--range", arguments.range, "A..B, or all up to one revision (default: HEAD)")
      ->type_name("RANGE");
  addDate(mine, "--since", arguments.since, "Only commits of this day or later");
  addDate(mine, "--until", arguments.until, "Only commits of this day or earlier");
  mine.add_option("--name", arguments.name, "The value of \"repo\" (default: from the remote)")
      ->type_name("OWNER/NAME");
  mine.add_option("--targets", arguments.targetKinds, "Where the methods went (default: class)")
      ->type_name("class,new-class,namespace")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"class", "new-class", "namespace"}).description(""));
  addCache(mine, arguments.cache);
  addShardFlags(mine, all.shards);
}

void addEvalFlags(CLI::App& eval, Arguments& all) {
  EvaluationArguments& arguments = all.evaluation;
  const auto count = CLI::Range(std::size_t{1}, std::size_t{1'000'000}).description("");
  eval.add_option("input", all.operands,
                  "Files of moves or, with --seeded, projects (default: this one)")
      ->type_name("ORACLE|PROJECT");
  CLI::Option* repos =
      eval.add_option("--repos", arguments.repos, "The folder with the oracle's clones")
          ->type_name("DIR");
  CLI::Option* seeded = eval.add_option("--seeded", arguments.seeded,
                                        "Misplace or inline N methods, and ask for them back")
                            ->type_name("N")
                            ->check(count)
                            ->excludes(repos);
  eval.add_option("--seed", arguments.seed, "Chooses the methods to misplace (default: 1)")
      ->type_name("S")
      ->needs(seeded);
  eval.add_option("--runs", arguments.runs, "Ask the language model N times, for a deviation")
      ->type_name("N")
      ->check(count);
  addDate(eval, "--split", arguments.split, "Report the moves before and from this day apart");
  eval.add_option("--weights", arguments.weights, "Rank with these weights, not the built-in ones")
      ->type_name("FILE");
  eval.add_option("--signals", arguments.signals, "Write every candidate's signals, for a fit")
      ->type_name("FILE");
  CLI::Option* replay =
      eval.add_flag("--replay", arguments.replay, "Make each move, and compare it with its commit")
          ->needs(repos);
  eval.add_option("--hints", arguments.hints,
                  "What the builds provide (default: NAME.hints.json beside NAME.jsonl)")
      ->type_name("FILE")
      ->needs(replay);
  eval.add_option("--max-units", arguments.mostUnits, "Leave out a move that concerns more units")
      ->type_name("N")
      ->check(count)
      ->needs(replay);
  addCache(eval, arguments.cache);
  addKindFlag(eval, all);
  addBatchFlags(eval, all.batch);
  addShardFlags(eval, all.shards);
}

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

MinedRequest minedRequest(const Arguments& arguments, const Batch& batch,
                          std::string_view targetKind = kToClass) {
  // The settings of whatever project holds the oracle say nothing about the repositories in it.
  MinedRequest request{{},
                       arguments.evaluation.repos,
                       configure(batch.folder(), arguments.flags).settings,
                       arguments.evaluation.runs};
  for (const std::string& file : arguments.operands) append(request.moves, readOracle(file));
  std::erase_if(request.moves,
                [&](const OracleMove& move) { return move.targetKind != targetKind; });
  if (request.moves.empty())
    throw Error(fmt::format("no move in {} has the target_kind {}",
                            join(arguments.operands, " or "), targetKind),
                fmt::format("Find some with rehome mine --targets {}, or choose another --kind.",
                            targetKind));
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

ExitStatus runReshapingStudy(const Arguments& arguments, const Configuration& configuration,
                             Console& console) {
  const EvaluationArguments& flags = arguments.evaluation;
  const std::string& kind = arguments.kinds.front();
  if (flags.repos.empty() || arguments.operands.empty() || flags.replay) {
    throw Error(fmt::format("eval only ranks {}, and only on mined commits", kind),
                fmt::format("Write: rehome eval MOVES --repos DIR --kind {}", kind));
  }
  Batch batch(flags.cache, configuration.settings.index.workers, console.reporter(),
              arguments.shards);
  const auto cases = studyReshapings(
      minedRequest(arguments, batch, kind == "extract-class" ? kToNewClass : kToNamespace), batch);
  finish(batch, arguments, console);
  console.print(renderReshapings(kind, cases, configuration.format, console));
  return ExitStatus::Done;
}

ExitStatus runMine(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Configuration& configuration = call.configuration();
  Console& console = call.console();
  const EvaluationArguments& flags = arguments.evaluation;
  const IndexOptions& options = configuration.settings.index;
  Batch batch(flags.cache, options.workers, console.reporter(), arguments.shards);
  const MiningResult result = mine({arguments.operands.front(), flags.name, flags.range,
                                    flags.since, flags.until, options.excluded, flags.targetKinds},
                                   batch);
  finish(batch, arguments, console);
  for (const OracleMove& move : result.moves) console.print(lineOf(move));
  console.note(fmt::format("Found {} in {}.", counted(result.moves.size(), "move"),
                           counted(result.commits, "commit")));
  return result.isComplete ? ExitStatus::Done : ExitStatus::Failed;
}

Study studyMoves(const Arguments& arguments, const LlmSettings& llm, const ModelSet& models,
                 Batch& batch) {
  if (arguments.evaluation.seeded > 0) {
    SeededRequest request = seededRequest(arguments);
    for (Settings& project : request.projects) project.llm = llm;
    return studySeededMoves(request, models, batch);
  }
  MinedRequest request = minedRequest(arguments, batch);
  request.settings.llm = llm;
  return studyMinedMoves(request, models, batch);
}

/// The workers that ask the model cannot warn.
void warnOfWeakModel(const Scorecard& card, Console& console) {
  const RankerScore& ours = card.rankers.front();
  if (ours.llm && ours.llm->failedScreenings > 0) {
    console.warn(
        "the model misjudged its screening question, so the static ranking stands. Give "
        "--llm-screening off to measure the model anyway.");
  }
  const RankerScore* without =
      findIf(card.rankers, [](const RankerScore& one) { return one.name == kOursWithoutLlm; });
  if (without != nullptr && ours.both.back().value < without->both.back().value)
    console.warn("Recall_MC@3 is lower with this model than without one");
}

ExitStatus runEval(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Configuration& configuration = call.configuration();
  Console& console = call.console();
  const EvaluationArguments& flags = arguments.evaluation;
  if (configuration.settings.llm.batch && (flags.replay || arguments.kinds != Arguments().kinds)) {
    throw Error("this study asks no language model", "Leave out --llm-requests and --llm-replies.");
  }
  if (arguments.kinds.size() == 1 &&
      isOneOf(arguments.kinds.front(), {"extract-class", "free-function"}))
    return runReshapingStudy(arguments, configuration, console);
  if (arguments.kinds != Arguments().kinds)
    return runExtractionStudy(arguments, configuration, console);
  if (flags.seeded == 0 && (arguments.operands.empty() || flags.repos.empty())) {
    throw Error("eval has nothing to measure on",
                "Give a file of moves and --repos DIR, or --seeded N. See rehome eval --help.");
  }
  if (flags.replay) return runReplay(arguments, configuration, console);
  // A wrong setting should fail before the long work, and not as a miss in each case.
  const LlmSettings& llm = configuration.settings.llm;
  const std::string modelName = llm.spec == "off" ? "none"
                                : llm.batch       ? oneLine(llm.spec)
                                                  : makeLlmClient(llm)->description();
  Store unused;
  makeEmbedder(configuration.settings.embedder, Catalogue({}), unused, console.reporter());
  const ModelSet models = flags.weights.empty() ? ModelSet() : readWeights(flags.weights);
  Batch batch(flags.cache, configuration.settings.index.workers, console.reporter(),
              arguments.shards);
  const Study study = studyMoves(arguments, llm, models, batch);
  finishBatch(arguments.batch, study.openRequests(), console);
  finish(batch, arguments, console);
  if (!flags.signals.empty()) writeSignals(study, flags.signals);
  const Settings& settings = configuration.settings;
  Scorecard card = scoreStudy(study, models, {settings.threshold, settings.top, flags.split});
  card.embedder = settings.embedder.spec;
  card.llm = modelName;
  warnOfWeakModel(card, console);
  console.print(render(card, configuration.format, console));
  return ExitStatus::Done;
}

}  // namespace

Subcommand mineCommand() {
  return {.name = "mine",
          .summary = "List the methods that a git history moved",
          .examples =
              "Examples:\n  rehome mine ~/src/ninja > moves.jsonl\n"
              "  rehome mine . --range v1.0..v2.0 --since 2024-01-01",
          .addFlags = addMineFlags,
          .run = runMine,
          .isBackgroundWork = true};
}

Subcommand evalCommand() {
  return {.name = "eval",
          .summary = "Measure the ranking on real or seeded moves",
          .examples =
              "Examples:\n  rehome eval moves.jsonl --repos ~/src\n"
              "  rehome eval moves.jsonl --repos ~/src --replay\n"
              "  rehome eval --seeded 50 --format html > report.html\n"
              "  rehome eval --seeded 200 --kind extract-method",
          .addFlags = addEvalFlags,
          .run = runEval,
          .formats = {Format::Text, Format::Json, Format::Markdown, Format::Html},
          .isBackgroundWork = true};
}

}  // namespace rehome
