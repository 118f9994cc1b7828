#include "evaluation/batch.h"

#include <fmt/core.h>

#include "index/cache/versions.h"
#include "support/error.h"
#include "support/hash.h"

namespace rehome {

Batch::Batch(const Path& folder, WorkerLimits limits, Reporter reporter, ShardRequest shards)
    : folder_(folder.empty() ? userFolder("XDG_CACHE_HOME", ".cache").value_or("") : folder),
      limits_(limits),
      reporter_(std::move(reporter)),
      files_(std::move(shards)) {
  // Each parse inside a piece has a limit of its own, and so has each request to a model.
  limits_.timeout = std::chrono::hours(24);
  std::error_code failure;
  std::filesystem::create_directories(folder_, failure);
  if (failure && !folder.empty()) {
    throw Error(fmt::format("cannot create {}: {}", folder.string(), failure.message()),
                "Give --cache a folder that you can write to.");
  }
  if (failure) {
    reporter_.warn("found no cache folder to write to, so this run cannot resume. Give --cache.");
    scratch_ = std::make_unique<TemporaryFolder>();
    folder_ = scratch_->path();
  }
  folder_ = realPath(folder_);
  store_ = std::make_unique<Store>(folder_ / "results.sqlite", reporter_);
}

std::optional<std::string> Batch::recall(const std::string& key) {
  auto result = store_->load(Store::Table::Results, key);
  files_.take([&](Store& from) {
    const auto merged = from.load(Store::Table::Results, key);
    if (merged && !result) store_->save(Store::Table::Results, key, result.emplace(*merged));
    return merged.has_value();
  });
  if (Store* output = files_.output(); output != nullptr && result)
    output->save(Store::Table::Results, key, *result);
  return result;
}

void Batch::keep(const std::string& key, std::string_view result) {
  store_->save(Store::Table::Results, key, result);
  if (Store* output = files_.output()) output->save(Store::Table::Results, key, result);
}

void Batch::run(std::string_view task, std::size_t count,
                const std::function<std::string(std::size_t)>& work,
                const std::function<void(std::size_t, JobResult)>& done) const {
  std::size_t ended = 0;
  if (count > 0) reporter_.progress(task, 0, count);
  runInWorkers(count, limits_, work, [&](std::size_t job, JobResult result) {
    done(job, std::move(result));
    reporter_.progress(task, ++ended, count);
  });
}

std::vector<JobResult> Batch::resume(std::string_view task, const std::vector<std::string>& keys,
                                     const std::function<std::string(std::size_t)>& work) {
  std::vector<JobResult> results(keys.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (auto kept = recall(keys[i])) {
      results[i].bytes = std::move(*kept);
    } else {
      missing.push_back(i);
    }
  }
  reporter_.detail(fmt::format("{}: {} of {} are done already", task, keys.size() - missing.size(),
                               keys.size()));
  run(
      task, missing.size(), [&](std::size_t job) { return work(missing[job]); },
      [&](std::size_t job, JobResult result) {
        if (result.failure.empty()) keep(keys[missing[job]], result.bytes);
        results[missing[job]] = std::move(result);
      });
  return results;
}

std::string buildFingerprint() { return toHex(programVersion()); }

}  // namespace rehome
