// The only code that writes to a project's files. An edit reaches all of its files or none: it is
// recorded before it begins, and the next run rolls back one that was cut short.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rewrite/journal/journal_entry.h"
#include "static_checks/refusal.h"
#include "support/os/files.h"

namespace rehome {

class Journal {
 public:
  /// `beforeStep` is called before each change to the disk, so that tests can fail it.
  explicit Journal(Path root, std::function<void()> beforeStep = [] {});

  /// Rolls back an edit, or finishes an undo, that was cut short, and returns its entry.
  std::optional<JournalEntry> recover();

  /// Refuses if a file no longer holds its `before`. Throws Error if the disk fails.
  Refusals write(const JournalEntry& entry);

  struct Undone {
    JournalEntry entry;
    Refusals refusals;
  };
  /// Takes back the last edit, unless one of its files has changed since. Nothing if there is none.
  std::optional<Undone> undo();

 private:
  Descriptor lock() const;
  std::vector<Path> entries() const;
  std::optional<JournalEntry> recoverLocked();
  Refusals mismatches(const JournalEntry& entry, Content JournalFile::* expected) const;
  void replaceAll(const std::vector<JournalFile>& files, Content JournalFile::* content) const;
  Path renamed(const Path& file, std::string_view state) const;

  Path root_;
  Path folder_;
  std::function<void()> beforeStep_;
};

}  // namespace rehome
