#include "index/cache/store.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <array>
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
constexpr const char* kInMemory = ":memory:";

struct SqliteFailure : std::runtime_error {
  SqliteFailure(const char* message, bool isDamage)
      : std::runtime_error(message), damaged(isDamage) {}
  bool damaged;
};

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
    // Fails without waiting if another rehome is creating the file; that one then sets the mode.
    sqlite3_exec(database_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    execute("BEGIN IMMEDIATE");
    for (const char* table : kTableNames) {
      execute(fmt::format(
          "CREATE TABLE IF NOT EXISTS {} (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)",
          table));
    }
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
    return value;
  }

  void save(Table table, std::string_view key, std::string_view value) {
    const Query insert = prepare(fmt::format("REPLACE INTO {} VALUES (?, ?, ?)", nameOf(table)));
    bind(insert, 1, key);
    check(sqlite3_bind_int64(insert.get(), 2, checksumOf(table, value)));
    bind(insert, 3, value);
    check(sqlite3_step(insert.get()));
  }

  void rename(Table table, std::string_view key, std::string_view newKey) {
    const Query update =
        prepare(fmt::format("UPDATE OR REPLACE {} SET key = ? WHERE key = ?", nameOf(table)));
    bind(update, 1, newKey);
    bind(update, 2, key);
    check(sqlite3_step(update.get()));
  }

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

  int storedVersion() {
    const Query query = prepare("PRAGMA user_version");
    check(sqlite3_step(query.get()));
    return sqlite3_column_int(query.get(), 0);
  }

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

Store::~Store() = default;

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
