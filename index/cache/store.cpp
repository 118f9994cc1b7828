#include "index/cache/store.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include "index/cache/versions.h"
#include "support/error.h"
#include "support/hash.h"

namespace rehome {
namespace {

constexpr int kBusyMilliseconds = 15'000;
constexpr std::array kTableNames{"outlines", "facts",       "vectors",
                                 "replies",  "suggestions", "results"};
// The times of use have a table of their own, because to change a row is to write its value again.
constexpr const char* kCreateUses =
    "CREATE TABLE IF NOT EXISTS uses (name TEXT, key BLOB, time INTEGER, PRIMARY KEY (name, key)) "
    "WITHOUT ROWID";
constexpr int kIncrementalVacuum = 2;
constexpr const char* kInMemory = ":memory:";

struct SqliteFailure : std::runtime_error {
  SqliteFailure(const char* message, bool isDamage)
      : std::runtime_error(message), damaged(isDamage) {}
  bool damaged;
};

using Clock = std::chrono::system_clock;
using Query = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

Hash versionOf(Store::Table table) {
  switch (table) {
    case Store::Table::Outlines:
    case Store::Table::Facts: return indexVersion();
    case Store::Table::Vectors: return retrievalVersion();
    // A model's raw reply is kept under its whole prompt, so any version may use it.
    case Store::Table::Replies: return 0;
    default: return programVersion();
  }
}

/// An entry that another version wrote fails this check, as a damaged one does.
sqlite3_int64 checksumOf(Store::Table table, std::string_view value) {
  return sqlite3_int64(hashOf(value, versionOf(table)));
}

/// Marks the file as a whole. SQLite's user_version has room for 31 bits of the program's version.
int fileVersion() { return int(programVersion() >> 33U); }

}  // namespace

class Store::Connection {
 public:
  struct ReadOnly {};

  Connection(const Path& file, ReadOnly) {
    open(file, SQLITE_OPEN_READONLY);
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    if (storedVersion() != fileVersion())
      throw SqliteFailure("it was not made by this version of rehome", true);
    const Query verdict = prepare("PRAGMA quick_check(1)");
    check(sqlite3_step(verdict.get()));
    if (columnOf(verdict, 0) != "ok") throw SqliteFailure("it is damaged", true);
  }

  explicit Connection(const Path& file) {
    open(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    execute("PRAGMA synchronous = NORMAL");
    if (storedVersion() == fileVersion()) return;
    // It takes effect only in a new file.
    sqlite3_exec(database_.get(), "PRAGMA auto_vacuum = INCREMENTAL", nullptr, nullptr, nullptr);
    // Fails without waiting if another rehome is creating the file; that one then sets the mode.
    sqlite3_exec(database_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    execute("BEGIN IMMEDIATE");
    for (const char* table : kTableNames) {
      execute(fmt::format(
          "CREATE TABLE IF NOT EXISTS {} (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)",
          table));
    }
    execute(kCreateUses);
    execute(fmt::format("PRAGMA user_version = {}; COMMIT", fileVersion()));
  }

  void execute(const std::string& sql) {
    check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  bool inTransaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

  std::optional<std::string> load(Table table, std::string_view key) {
    const Query query =
        prepare(fmt::format("SELECT checksum, value FROM {} WHERE key = ?", nameOf(table)));
    bind(query, 1, key);
    if (check(sqlite3_step(query.get())) != SQLITE_ROW) return std::nullopt;
    std::string value = columnOf(query, 1);
    if (sqlite3_column_int64(query.get(), 0) != checksumOf(table, value)) return std::nullopt;
    noteUse(table, key);
    return value;
  }

  void save(Table table, std::string_view key, std::string_view value) {
    const Query insert = prepare(fmt::format("REPLACE INTO {} VALUES (?, ?, ?)", nameOf(table)));
    bind(insert, 1, key);
    check(sqlite3_bind_int64(insert.get(), 2, checksumOf(table, value)));
    bind(insert, 3, value);
    check(sqlite3_step(insert.get()));
    noteUse(table, key);
  }

  void rename(Table table, std::string_view key, std::string_view newKey) {
    const Query update =
        prepare(fmt::format("UPDATE OR REPLACE {} SET key = ? WHERE key = ?", nameOf(table)));
    bind(update, 1, newKey);
    bind(update, 2, key);
    check(sqlite3_step(update.get()));
    if (sqlite3_changes(database_.get()) > 0) noteUse(table, newKey);
  }

  /// Writes the times of use that have gathered, all at once, so that a load need not write.
  void saveUses() {
    if (uses_.empty() || sqlite3_db_readonly(database_.get(), "main") != 0) return;
    execute("SAVEPOINT uses");
    const Query insert = prepare("REPLACE INTO uses VALUES (?, ?, ?)");
    for (const auto& [entry, time] : std::exchange(uses_, {})) {
      check(sqlite3_bind_text(insert.get(), 1, nameOf(entry.first), -1, nullptr));
      bind(insert, 2, entry.second);
      check(sqlite3_bind_int64(insert.get(), 3, time.time_since_epoch().count()));
      check(sqlite3_step(insert.get()));
      check(sqlite3_reset(insert.get()));
    }
    execute("RELEASE uses");
  }

  /// For the end of a command. The times are not worth a long wait, nor a warning.
  void trySaveUses() {
    constexpr int kBriefly = 200;  // Milliseconds.
    sqlite3_busy_timeout(database_.get(), kBriefly);
    try {
      saveUses();
    } catch (const SqliteFailure&) {
      return;
    }
  }

  std::vector<Entry> entries() {
    saveUses();
    std::vector<Entry> entries;
    for (std::size_t table = 0; table < kTableNames.size(); ++table) {
      const Query query =
          prepare(fmt::format("SELECT {0}.key, length(value), time FROM {0} LEFT JOIN uses "
                              "ON name = '{0}' AND uses.key = {0}.key",
                              nameOf(Table(table))));
      while (check(sqlite3_step(query.get())) == SQLITE_ROW) {
        entries.push_back(
            {Table(table), columnOf(query, 0), std::uintmax_t(sqlite3_column_int64(query.get(), 1)),
             Clock::time_point(Clock::duration(sqlite3_column_int64(query.get(), 2)))});
      }
    }
    return entries;
  }

  void erase(const Entry& entry) {
    for (const char* sql :
         {"DELETE FROM {} WHERE key = ?", "DELETE FROM uses WHERE name = '{}' AND key = ?"}) {
      const Query removal = prepare(fmt::format(fmt::runtime(sql), nameOf(entry.table)));
      bind(removal, 1, entry.key);
      check(sqlite3_step(removal.get()));
    }
  }

  void shrink() {
    // A file of an earlier version has to be copied once, before it can shrink in place.
    execute(pragma("auto_vacuum") == kIncrementalVacuum
                ? "PRAGMA incremental_vacuum"
                : "PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  std::uintmax_t size() { return std::uintmax_t(pragma("page_count") * pragma("page_size")); }

  bool isEmpty(Table table) {
    const Query query = prepare(fmt::format("SELECT 1 FROM {} LIMIT 1", nameOf(table)));
    return check(sqlite3_step(query.get())) != SQLITE_ROW;
  }

  std::string bytes() {
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
        sqlite3_serialize(database_.get(), "main", &size, 0), sqlite3_free);
    if (!image) throw std::bad_alloc();
    return {image.get(), image.get() + size};
  }

 private:
  void open(const Path& file, int mode) {
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(file.c_str(), &opened, mode, nullptr);
    database_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, kBusyMilliseconds);
  }

  static std::string columnOf(const Query& query, int column) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(query.get(), column));
    return {bytes, bytes + sqlite3_column_bytes(query.get(), column)};
  }

  static const char* nameOf(Table table) { return kTableNames.at(std::size_t(table)); }

  int check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
    throw SqliteFailure(sqlite3_errmsg(database_.get()),
                        code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR);
  }

  Query prepare(const std::string& sql) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
  }

  void bind(const Query& statement, int position, std::string_view bytes) {
    check(sqlite3_bind_blob64(statement.get(), position, bytes.data(), bytes.size(), nullptr));
  }

  sqlite3_int64 pragma(const std::string& name) {
    const Query query = prepare("PRAGMA " + name);
    check(sqlite3_step(query.get()));
    return sqlite3_column_int64(query.get(), 0);
  }

  int storedVersion() { return int(pragma("user_version")); }

  void noteUse(Table table, std::string_view key) {
    uses_[{table, std::string(key)}] = Clock::now();
  }

  std::map<std::pair<Table, std::string>, Clock::time_point> uses_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

Store::Store() : Store(kInMemory, {}) {}

Store::Store(Path file, const Reporter& reporter) : file_(std::move(file)), reporter_(reporter) {
  guarded([&] { connection_ = std::make_unique<Connection>(file_); });
}

std::unique_ptr<Store> Store::openForeign(const Path& file) {
  auto store = std::make_unique<Store>();
  store->mayRebuild_ = false;
  try {
    store->connection_ = std::make_unique<Connection>(realPath(file), Connection::ReadOnly());
  } catch (const SqliteFailure& failure) {
    throw Error(fmt::format("cannot merge {}: {}", file.string(), failure.what()),
                "Give a file that --shard or --output wrote, with this version of rehome.");
  }
  return store;
}

Store::~Store() {
  if (connection_) connection_->trySaveUses();
}

template <class Action>
void Store::guarded(Action action) {
  try {
    action();
  } catch (const SqliteFailure& failure) {
    recover(failure.what(), failure.damaged);
  }
}

void Store::recover(const std::string& cause, bool damaged) {
  connection_.reset();
  if (damaged && std::exchange(mayRebuild_, false)) {
    reporter_.warn(fmt::format("rebuilding the index {}: {}", file_.string(), cause));
    std::error_code ignored;
    for (const char* suffix : {"", "-wal", "-shm"}) {
      std::filesystem::remove(file_.string() + suffix, ignored);
    }
    guarded([&] { connection_ = std::make_unique<Connection>(file_); });
    return;
  }
  reporter_.warn(fmt::format(
      "cannot use the index {}: {}; going on without it. Check its permissions and the disk space.",
      file_.string(), cause));
  connection_ = std::make_unique<Connection>(kInMemory);
}

std::optional<std::string> Store::load(Table table, std::string_view key) {
  std::optional<std::string> value;
  guarded([&] { value = connection_->load(table, key); });
  return value;
}

void Store::save(Table table, std::string_view key, std::string_view value) {
  guarded([&] { connection_->save(table, key, value); });
}

void Store::rename(Table table, std::string_view key, std::string_view newKey) {
  guarded([&] { connection_->rename(table, key, newKey); });
}

bool Store::isEmpty() {
  bool empty = false;
  guarded(
      [&] { empty = connection_->isEmpty(Table::Facts) && connection_->isEmpty(Table::Results); });
  return empty;
}

void Store::exportTo(const Path& file) {
  writeFileAtomically(realPath(file), connection_->bytes());
}

std::uintmax_t Store::bytes() {
  std::uintmax_t size = 0;
  guarded([&] { size = connection_->size(); });
  return size;
}

std::vector<Store::Entry> Store::entries() {
  std::vector<Entry> found;
  guarded([&] { found = connection_->entries(); });
  return found;
}

void Store::erase(const std::vector<Entry>& entries) {
  {
    const Batch batch(*this);
    for (const Entry& entry : entries) guarded([&] { connection_->erase(entry); });
  }
  guarded([&] { connection_->shrink(); });
}

Store::Batch::Batch(Store& store) : store_(store) {
  store_.guarded([&] {
    isOutermost_ = !store_.connection_->inTransaction();
    if (isOutermost_) store_.connection_->execute("BEGIN IMMEDIATE");
  });
}

Store::Batch::~Batch() {
  store_.guarded([&] {
    if (isOutermost_ && store_.connection_->inTransaction()) store_.connection_->execute("COMMIT");
  });
}

}  // namespace rehome
