#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/commands/evaluation_arguments.h"
#include "cli/commands/impact_arguments.h"
#include "cli/commands/move_arguments.h"
#include "cli/commands/shard_arguments.h"
#include "cli/console.h"
#include "cli/guide/command_guide.h"
#include "cli/options.h"

namespace rehome {

struct Arguments {
  std::string command;
  std::vector<std::string> operands;
  FlagValues flags;
  Verbosity verbosity = Verbosity::Normal;
  bool all = false;
  std::vector<std::string> kinds{"move-method"};
  std::string target;
  MoveOptions move;
  bool diffOnly = false;
  bool yes = false;
  std::string testCommand;
  bool staged = false;
  std::string since;
  bool strict = false;
  ShardRequest shards;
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
