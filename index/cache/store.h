#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

/// The SQLite cache. Losing it costs only time, so its faults are warnings and never errors.
/// It gives back only entries that this version of the code wrote: see versions.h.
class Store {
 public:
  enum class Table : std::uint8_t { Outlines, Facts, Vectors, Replies, Suggestions, Results };

  struct Entry {
    Table table{};
    std::string key;
    std::uintmax_t bytes = 0;
    std::chrono::system_clock::time_point lastUse;  ///< When it was last loaded or saved.
  };

  /// A store in memory.
  Store();
  /// Opens or creates the file. A damaged one is made anew.
  Store(Path file, const Reporter& reporter);
  /// Opens a shard for reading. Throws Error if it is damaged, or another version of rehome made
  /// it.
  static std::unique_ptr<Store> openForeign(const Path& file);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  std::optional<std::string> load(Table table, std::string_view key);
  void save(Table table, std::string_view key, std::string_view value);
  /// Does nothing if there is no such entry.
  void rename(Table table, std::string_view key, std::string_view newKey);
  /// True if it holds neither facts nor results.
  bool isEmpty();
  /// Writes all of it as one file, for other machines. Throws Error.
  void exportTo(const Path& file);

  /// The size of its database.
  std::uintmax_t bytes();
  /// Those of every table and every version, in no order.
  std::vector<Entry> entries();
  /// Removes them, and gives their room back to the disk.
  void erase(const std::vector<Entry>& entries);

  /// Groups the saves made during its life into one transaction.
  class Batch {
   public:
    explicit Batch(Store& store);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

   private:
    Store& store_;
    bool isOutermost_ = false;
  };

 private:
  class Connection;

  void recover(const std::string& cause, bool damaged);
  template <class Action>
  void guarded(Action action);

  Path file_;
  Reporter reporter_;
  bool mayRebuild_ = true;
  std::unique_ptr<Connection> connection_;
};

}  // namespace rehome
