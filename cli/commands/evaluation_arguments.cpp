#include "cli/commands/evaluation_arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "evaluation/mining/oracle.h"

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

void addMine(CLI::App& mine, std::vector<std::string>& operands, EvaluationArguments& arguments) {
  mine.add_option("repo", operands, "A clone, or a bare repository")->required()->expected(1);
  mine.add_option("--range", arguments.range, "A..B, or all up to one revision (default: HEAD)")
      ->type_name("RANGE");
  addDate(mine, "--since", arguments.since, "Only commits of this day or later");
  addDate(mine, "--until", arguments.until, "Only commits of this day or earlier");
  mine.add_option("--name", arguments.name, "The value of \"repo\" (default: from the remote)")
      ->type_name("OWNER/NAME");
  addCache(mine, arguments.cache);
  mine.footer(
      "Examples:\n  rehome mine ~/src/ninja > moves.jsonl\n"
      "  rehome mine . --range v1.0..v2.0 --since 2024-01-01");
}

void addEval(CLI::App& eval, std::vector<std::string>& operands, EvaluationArguments& arguments) {
  const auto count = CLI::Range(std::size_t{1}, std::size_t{1'000'000}).description("");
  eval.add_option("input", operands,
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
  eval.footer(
      "Examples:\n  rehome eval moves.jsonl --repos ~/src\n"
      "  rehome eval moves.jsonl --repos ~/src --replay\n"
      "  rehome eval --seeded 50 --format html > report.html\n"
      "  rehome eval --seeded 200 --kind extract-method");
}

}  // namespace

void addEvaluationCommands(CLI::App& app, std::vector<std::string>& operands,
                           EvaluationArguments& arguments) {
  addMine(*app.add_subcommand("mine", "List the methods that a git history moved"), operands,
          arguments);
  addEval(*app.add_subcommand("eval", "Measure the ranking on real or seeded moves"), operands,
          arguments);
}

}  // namespace rehome
