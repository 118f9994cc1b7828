#pragma once

#include "index/cache/shard_files.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace rehome {

/// --shard, --output and --merge, which index, mine and eval share.
void addShardOptions(CLI::App& command, ShardRequest& request);

}  // namespace rehome
