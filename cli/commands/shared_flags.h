// The operands and flags that several commands have.
#pragma once

#include <string>

#include "cli/command.h"

namespace CLI {
class Option;
}  // namespace CLI

namespace rehome {

/// Any number of paths and classes.
void addScopeOperands(CLI::App& command, Arguments& arguments, const std::string& help);
CLI::Option* addMethodOperands(CLI::App& command, Arguments& arguments);
/// Requires one word of `choices`, which are written a|b.
void restrictToChoices(CLI::Option* option, const std::string& choices);

void addKindFlag(CLI::App& command, Arguments& arguments);
void addLimitFlag(CLI::App& command, Arguments& arguments, const std::string& help);
void addDiffsFlag(CLI::App& command, Arguments& arguments);
void addTestFlag(CLI::App& command, Arguments& arguments);
/// --shard, --output and --merge.
void addShardFlags(CLI::App& command, ShardRequest& request);

}  // namespace rehome
