#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

/// The SQLite cache. Losing it costs only time, so its faults are warnings and never errors.
/// It gives back only entries that this version of the code wrote: see versions.h.
class Store {
 public:
  enum class Table : std::uint8_t { Outlines, Facts, Vectors, Replies, Suggestions, Results };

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
