#include "index/cache/eviction.h"

#include <doctest/doctest.h>

#include <chrono>
#include <string>

namespace rehome {
namespace {

constexpr std::size_t kPortion = 100'000;

void writePrecompiled(const Path& folder, const std::string& stem, std::chrono::hours age) {
  writeFile(folder / (stem + ".pch"), std::string(kPortion, 'p'));
  writeFile(folder / (stem + ".note"), "note");
  std::filesystem::last_write_time(folder / (stem + ".note"), std::chrono::file_clock::now() - age);
}

TEST_CASE("the entries that were least recently used go first, whatever their table") {
  const TemporaryFolder folder;
  const Path file = folder.path() / "index.sqlite";
  const std::string value(kPortion, 'v');
  {
    Store store(file, {});
    store.save(Store::Table::Facts, "read again", value);
    store.save(Store::Table::Replies, "old reply", value);
    store.save(Store::Table::Facts, "old facts", value);
    store.save(Store::Table::Vectors, "new", value);
  }
  REQUIRE(Store(file, {}).load(Store::Table::Facts, "read again"));

  Store store(file, {});
  CHECK_FALSE(evictDownTo(10 * kPortion, store, folder.path()));
  CHECK(store.entries().size() == 4);
  constexpr std::size_t kLimit = 7 * kPortion / 2;
  CHECK(evictDownTo(kLimit, store, folder.path()));
  CHECK(std::filesystem::file_size(file) <= kLimit);
  CHECK(store.load(Store::Table::Facts, "read again") == value);
  CHECK(store.load(Store::Table::Vectors, "new") == value);
  CHECK_FALSE(store.load(Store::Table::Replies, "old reply"));
  CHECK_FALSE(store.load(Store::Table::Facts, "old facts"));
}

TEST_CASE("a precompiled header goes by its modification time, with its side files") {
  const TemporaryFolder folder;
  Store store(folder.path() / "index.sqlite", {});
  store.save(Store::Table::Facts, "newest", "facts");
  writePrecompiled(folder.path(), "recent", std::chrono::hours(1));
  writePrecompiled(folder.path(), "stale", std::chrono::hours(2));
  CHECK(evictDownTo(store.bytes() + (3 * kPortion / 2), store, folder.path()));
  CHECK(isFile(folder.path() / "recent.pch"));
  CHECK(isFile(folder.path() / "recent.note"));
  CHECK_FALSE(isFile(folder.path() / "stale.pch"));
  CHECK_FALSE(isFile(folder.path() / "stale.note"));
  CHECK(store.load(Store::Table::Facts, "newest"));
}

TEST_CASE("a precompiled header outlives two changes of the flags, but not three") {
  const TemporaryFolder folder;
  writePrecompiled(folder.path(), "left", std::chrono::hours(1));
  for (const Hash flags : {1U, 2U, 3U, 2U, 3U}) evictHeadersOfOldFlags(flags, folder.path());
  CHECK(isFile(folder.path() / "left.pch"));
  writePrecompiled(folder.path(), "used", std::chrono::hours(0));
  evictHeadersOfOldFlags(4, folder.path());
  CHECK_FALSE(isFile(folder.path() / "left.pch"));
  CHECK(isFile(folder.path() / "used.pch"));
}

}  // namespace
}  // namespace rehome
