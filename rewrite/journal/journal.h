// The only code that writes to a project's files. An edit reaches all of its files or none: it is
// recorded before it begins, and the next run rolls back one that was cut short.
//
//   .unfinished --all files written--> .untested --the test passes--> .done
//        ^-------- a failed test, or undo -----'------------------------'
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rewrite/journal/journal_entry.h"
#include "static_checks/refusal.h"
#include "support/os/files.h"

namespace rehome {

/// Every member throws Error if the disk fails. Those that change something also do so while
/// another process tests an edit, which may yet be rolled back.
class Journal {
 public:
  /// `beforeStep` is called before each change to the disk, so that tests can fail it.
  explicit Journal(Path root, std::function<void()> beforeStep = [] {});

  struct Recovery {
    std::string description;
    /// If one of its files has been edited since, that file. Then nothing was rolled back.
    std::string editedFile;
    Path record;  ///< Only with an edited file: where the old text is kept.
  };
  /// Rolls back an edit, or finishes an undo, that was cut short.
  std::optional<Recovery> recover();

  /// Refuses if a file no longer holds its `before`. If `test` then refuses, or if the process dies
  /// meanwhile, the edit is rolled back.
  Refusals write(const JournalEntry& entry, const std::function<Refusals()>& test = nullptr);

  /// Nothing if there is no edit.
  std::optional<JournalEntry> last() const;

  struct Undone {
    JournalEntry entry;
    Refusals refusals;
  };
  /// Takes back the last edit, unless one of its files holds neither its new text nor its old one.
  /// Nothing if there is no edit.
  std::optional<Undone> undo();

  /// Sets the last edit's record aside and leaves the files alone, so that `undo` reaches the edit
  /// before it. Gives the record's new path; nothing if there is no edit.
  std::optional<Path> drop();

  /// Takes over the edits in another journal's folder, as older than all of this one's.
  void adopt(const Path& folder);

 private:
  Descriptor lock() const;
  std::optional<Path> newest() const;
  std::optional<Recovery> recoverLocked();
  Refusals rollBack(const Path& record, const JournalEntry& entry) const;
  Path renamed(const Path& record, std::string_view state) const;

  Path root_;
  Path folder_;
  std::function<void()> beforeStep_;
};

bool holdsEdits(const Path& folder);

}  // namespace rehome
