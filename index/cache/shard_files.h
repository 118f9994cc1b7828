// Work that is spread over machines travels as small stores: a run writes what it has worked out,
// and another reads such files before it works out the rest.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "index/cache/store.h"
#include "support/shard.h"

namespace rehome {

struct ShardRequest {
  Shard shard;
  Path output;               ///< Empty if nothing is to be written.
  std::vector<Path> merged;  ///< Files, or folders that hold some.
};

class ShardFiles {
 public:
  /// Throws Error for a file that cannot be merged, or an output that could not be written.
  explicit ShardFiles(ShardRequest request = {});

  const Shard& shard() const { return request_.shard; }

  /// True if any of the merged files has what is wanted.
  bool take(const std::function<bool(Store&)>& from);
  /// What goes into the output; null if there is none.
  Store* output() { return output_.get(); }
  /// Writes the output, and warns of merged files that were of no use. Throws Error.
  void finish(const Reporter& reporter);

 private:
  struct Source {
    Path file;
    std::unique_ptr<Store> store;
    bool wasOfUse = false;
  };

  ShardRequest request_;
  std::vector<Source> sources_;
  std::unique_ptr<Store> output_;
};

}  // namespace rehome
