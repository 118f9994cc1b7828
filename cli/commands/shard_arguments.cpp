#include "cli/commands/shard_arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace rehome {

void addShardOptions(CLI::App& command, ShardRequest& request) {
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
