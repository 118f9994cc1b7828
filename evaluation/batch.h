#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/cache/shard_files.h"
#include "support/os/workers.h"

namespace rehome {

/// Long work in many pieces, each kept as it ends, so that a run that was cut short resumes.
class Batch {
 public:
  /// An empty folder stands for the user's cache.
  Batch(const Path& folder, WorkerLimits limits, Reporter reporter, ShardRequest shards = {});

  const Path& folder() const { return folder_; }
  const Reporter& reporter() const { return reporter_; }
  const Shard& shard() const { return files_.shard(); }

  /// With --shard, each result is also copied to the shard's file, whether it is new or cached.
  std::optional<std::string> recall(const std::string& key);
  void keep(const std::string& key, std::string_view result);
  /// Writes that file. Throws Error.
  void finish() { files_.finish(reporter_); }

  /// Calls work(i) for each i below `count`, in worker processes.
  void run(std::string_view task, std::size_t count,
           const std::function<std::string(std::size_t)>& work,
           const std::function<void(std::size_t, JobResult)>& done) const;

  /// One result for each key. Only those that are not kept yet are worked out.
  std::vector<JobResult> resume(std::string_view task, const std::vector<std::string>& keys,
                                const std::function<std::string(std::size_t)>& work);

 private:
  std::unique_ptr<TemporaryFolder> scratch_;
  Path folder_;
  WorkerLimits limits_;
  Reporter reporter_;
  std::unique_ptr<Store> store_;
  ShardFiles files_;
};

/// Changes with any of rehome's sources. It is part of the key of results that depend on them all.
std::string buildFingerprint();

}  // namespace rehome
