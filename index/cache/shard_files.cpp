#include "index/cache/shard_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include "support/collections.h"
#include "support/error.h"

namespace rehome {
namespace {

// Deep enough for the index in another checkout's .rehome folder.
constexpr int kDeepestFolder = 3;

void addStoresIn(const Path& folder, int depth, std::vector<Path>& files) {
  for (const Path& entry : entriesOf(folder)) {
    if (isFolder(entry) && depth < kDeepestFolder) addStoresIn(entry, depth + 1, files);
    if (entry.extension() == ".shard" || entry.extension() == ".sqlite") files.push_back(entry);
  }
}

std::vector<Path> storesAt(const Path& path) {
  std::vector<Path> files;
  if (isFile(path)) files.push_back(path);
  addStoresIn(path, 1, files);
  if (!files.empty()) return files;
  throw Error(fmt::format("cannot merge {}: {}", path.string(),
                          isFolder(path) ? "it holds no shard" : "there is no such file"),
              "Give the files that the runs with --shard wrote, or their folder.");
}

/// Checked first, because hours of work may pass before the output is written.
void requireWritable(const Path& file) {
  Path folder = realPath(file).parent_path();
  while (!isFolder(folder) && !isFile(folder)) folder = folder.parent_path();
  if (isFolder(file) || !isFolder(folder) || access(folder.c_str(), W_OK) != 0)
    throw Error("cannot write " + file.string(), "Give --output a file in a writable folder.");
}

}  // namespace

ShardFiles::ShardFiles(ShardRequest request) : request_(std::move(request)) {
  for (const Path& path : request_.merged) {
    for (const Path& file : storesAt(path)) sources_.push_back({file, Store::openForeign(file)});
  }
  if (request_.output.empty()) return;
  requireWritable(request_.output);
  output_ = std::make_unique<Store>();
}

bool ShardFiles::take(const std::function<bool(Store&)>& from) {
  bool taken = false;
  for (Source& source : sources_) {
    // Unused files are asked even after a hit, so that a mere duplicate gets no warning.
    if ((taken && source.wasOfUse) || !from(*source.store)) continue;
    taken = source.wasOfUse = true;
  }
  return taken;
}

void ShardFiles::finish(const Reporter& reporter) {
  for (const Source& source : sources_) {
    if (source.wasOfUse || source.store->isEmpty()) continue;
    reporter.warn(fmt::format(
        "took nothing from {}: it was made from other sources, flags or options, or with another "
        "version of libclang",
        source.file.string()));
  }
  if (output_) output_->exportTo(request_.output);
}

}  // namespace rehome
