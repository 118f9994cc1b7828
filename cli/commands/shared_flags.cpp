#include "cli/commands/shared_flags.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

void addScopeOperands(CLI::App& command, Arguments& arguments, const std::string& help) {
  command.add_option("scope", arguments.operands, help)->type_name("PATH|CLASS");
}

CLI::Option* addMethodOperands(CLI::App& command, Arguments& arguments) {
  return command
      .add_option("method", arguments.operands,
                  "ns::Class::name, 'ns::Class::name(int, T&)' or FILE:LINE")
      ->type_name("METHOD")
      ->required();
}

void restrictToChoices(CLI::Option* option, const std::string& choices) {
  option->type_name(choices)->required()->expected(1)->each([choices](const std::string& word) {
    if (!contains(split(choices, "|"), word))
      throw CLI::ValidationError(
          fmt::format("'{}' is not one of: {}", word, replaceAll(choices, "|", ", ")));
  });
}

void addKindFlag(CLI::App& command, Arguments& arguments) {
  command.add_option("--kind")
      ->description(
          fmt::format("{} or all (default: {})", join(kindsIn("all"), ", "), kDefaultKind))
      ->type_name("KIND,...")
      ->expected(1)
      ->each([&arguments](const std::string& list) { arguments.kinds = kindsIn(list); });
}

void addLimitFlag(CLI::App& command, Arguments& arguments, const std::string& help) {
  command.add_option("--limit", arguments.limit, help)
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000).description(""));
}

void addDiffsFlag(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--diffs", arguments.mostDiffs,
                  "In HTML, show the diffs of so many suggestions (default: " +
                      std::to_string(Arguments().mostDiffs) + ")")
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000).description(""));
}

void addTestFlag(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--test", arguments.testCommand,
                  "Run this after an edit, and roll back if it fails")
      ->type_name("CMD");
}

void addShardFlags(CLI::App& command, ShardRequest& request) {
  command.add_option("--shard", "Do only the K-th of N parts, and write it to a file")
      ->type_name("K/N")
      ->expected(1)
      ->each([&request, name = command.get_name()](const std::string& text) {
        const auto shard = readShard(text);
        if (!shard) {
          throw CLI::ValidationError(
              fmt::format("'{}' is not a part such as 2/8, with K from 1 to N", text));
        }
        request.shard = *shard;
        if (request.output.empty())
          request.output = fmt::format("{}-{}-of-{}.shard", name, shard->index + 1, shard->count);
      });
  command
      .add_option("-o,--output", request.output,
                  fmt::format("The file for --merge (default with --shard: {}-K-of-N.shard)",
                              command.get_name()))
      ->type_name("FILE");
  command.add_option("--merge", request.merged, "Take what these files hold, and do the rest")
      ->type_name("FILE");
}

}  // namespace rehome
