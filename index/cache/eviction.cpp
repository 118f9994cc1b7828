#include "index/cache/eviction.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "support/collections.h"

namespace rehome {
namespace {

using UseTime = std::chrono::system_clock::time_point;

/// An entry of the store, or the files of one precompiled header.
struct Cached {
  UseTime lastUse;
  std::uintmax_t bytes = 0;
  const Store::Entry* entry = nullptr;
  std::vector<Path> files;
};

UseTime modificationTimeOf(const Path& file) {
  std::error_code vanished;
  const auto time = std::filesystem::last_write_time(file, vanished);
  return vanished ? UseTime() : std::chrono::file_clock::to_sys(time);
}

void removeFiles(const std::vector<Path>& files) {
  std::error_code ignored;
  for (const Path& file : files) std::filesystem::remove(file, ignored);
}

std::vector<Cached> precompiledHeadersIn(const Path& folder) {
  std::map<Path, std::vector<Path>> byStem;
  for (const Path& file : entriesOf(folder)) byStem[file.stem()].push_back(file);
  std::vector<Cached> headers;
  for (const auto& [stem, files] : byStem) {
    const Path* main = findIf(files, [](const Path& one) { return one.extension() == ".note"; });
    // An interrupted run may have left no note.
    if (main == nullptr)
      main = findIf(files, [](const Path& one) { return one.extension() == ".pch"; });
    if (main == nullptr) continue;
    Cached& header =
        headers.emplace_back(Cached{.lastUse = modificationTimeOf(*main), .files = files});
    for (const Path& file : files) {
      std::error_code vanished;
      const std::uintmax_t size = std::filesystem::file_size(file, vanished);
      if (!vanished) header.bytes += size;
    }
  }
  return headers;
}

}  // namespace

std::optional<UseTime> evictDownTo(std::uintmax_t limit, Store& store, const Path& folder) {
  std::vector<Cached> all = precompiledHeadersIn(folder);
  const std::uintmax_t stored = store.bytes();
  std::uintmax_t total = stored;
  for (const Cached& header : all) total += header.bytes;
  if (total <= limit) return std::nullopt;

  const std::vector<Store::Entry> entries = store.entries();
  double content = 0;
  for (const Store::Entry& entry : entries) content += double(entry.bytes + entry.key.size());
  // Each entry bears its share of the database's own pages.
  const double overhead = double(stored) / std::max(content, 1.0);
  for (const Store::Entry& entry : entries) {
    all.push_back(
        {entry.lastUse, std::uintmax_t(overhead * double(entry.bytes + entry.key.size())), &entry});
  }
  std::ranges::stable_sort(all, {}, &Cached::lastUse);

  const std::uintmax_t goal = limit - (limit / 10);
  std::optional<UseTime> newest;
  std::vector<Store::Entry> evicted;
  for (const Cached& oldest : all) {
    if (total <= goal) break;
    total -= std::min(total, oldest.bytes);
    newest = oldest.lastUse;
    removeFiles(oldest.files);
    if (oldest.entry != nullptr) evicted.push_back(*oldest.entry);
  }
  if (!evicted.empty()) store.erase(evicted);
  return newest;
}

void evictHeadersOfOldFlags(Hash flags, const Path& folder) {
  constexpr std::size_t kSetsKept = 3;
  // Each set of flags has an empty file, whose modification time is its last use.
  const Path own = folder / (toHex(flags) + ".flags");
  if (!isFile(own)) std::ofstream(own).close();
  std::error_code readOnly;
  std::filesystem::last_write_time(own, std::chrono::file_clock::now(), readOnly);

  std::vector<Path> marks = entriesOf(folder);
  std::erase_if(marks, [](const Path& file) { return file.extension() != ".flags"; });
  if (marks.size() <= kSetsKept) return;
  std::vector<std::pair<UseTime, Path>> newestFirst;
  newestFirst.reserve(marks.size());
  for (const Path& mark : marks) newestFirst.emplace_back(modificationTimeOf(mark), mark);
  std::ranges::sort(newestFirst, std::greater());
  for (const Cached& header : precompiledHeadersIn(folder)) {
    if (header.lastUse <= newestFirst[kSetsKept].first) removeFiles(header.files);
  }
  for (const auto& [time, mark] : std::span(newestFirst).subspan(kSetsKept)) removeFiles({mark});
}

}  // namespace rehome
