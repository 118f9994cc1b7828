#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <string_view>
#include "cli/console.h"
#include "cli/guide/command_guide.h"
#include "cli/options.h"
#include "index/cache/shard_files.h"
#include "pipeline/measure/measure.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move_options.h"

namespace rehome {

struct MetricsColumn;
struct Subcommand;

/// The flags of `mine` and `eval`.
struct EvaluationArguments {
  std::string cache;
  std::string range = "HEAD";
  std::string since;
  std::string until;
  std::string name;
  std::vector<std::string> targetKinds{"class"};
  std::string repos;
  std::size_t seeded = 0;
  std::uint64_t seed = 1;
  std::size_t runs = 1;
  std::string split;
  std::string weights;
  std::string signals;
  bool replay = false;
  std::string hints;
  std::size_t mostUnits = 0;
};

/// The flags of `metrics` and `measure`.
struct ImpactArguments {
  bool withMethods = false;
  const MetricsColumn* order = nullptr;
  bool ranksFunctions = false;
  std::string patch;
  std::vector<std::string> between;
  MeasureRequest request;
  std::optional<double> failAbove;
};

/// The files that stand in for a model's server.
struct BatchArguments {
  Path requests;
  std::vector<Path> replies;
};

struct Arguments {
  const Subcommand* command = nullptr;
  std::vector<std::string> operands;
  FlagValues flags;
  Verbosity verbosity = Verbosity::Normal;
  bool all = false;
  std::optional<std::size_t> limit;
  bool showsSignals = false;
  std::size_t mostDiffs = 10;  ///< In an HTML report.
  std::vector<std::string> kinds{std::string(kDefaultKind)};
  std::string target;
  bool createsTarget = false;
  std::string targetFile;
  MoveOptions move;
  bool diffOnly = false;
  bool yes = false;
  bool showsMetrics = false;
  std::string testCommand;
  bool drops = false;
  bool adopts = false;
  bool staged = false;
  std::string since;
  bool strict = false;
  ShardRequest shards;
  BatchArguments batch;
  EvaluationArguments evaluation;
  ImpactArguments impact;

  /// Whether the command line itself gives a setting.
  bool has(std::string_view key) const;
};

/// The arguments, or the text that --help or --version asks for. Throws Error.
std::variant<Arguments, std::string> readArguments(int count, const char* const* words);

/// What --help says, as data.
ProgramGuide describeProgram();

}  // namespace rehome
