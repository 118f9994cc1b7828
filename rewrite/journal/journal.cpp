#include "rewrite/journal/journal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "rewrite/journal/staged_files.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/os/interruption.h"
#include "support/os/state_folder.h"

namespace rehome {
namespace {

// A record's name is its number and its state.
constexpr std::string_view kUnfinished = ".unfinished";
constexpr std::string_view kUntested = ".untested";
constexpr std::string_view kDone = ".done";
constexpr std::string_view kDropped = ".dropped";

std::vector<Path> recordsIn(const Path& folder, std::initializer_list<std::string_view> states) {
  std::vector<Path> files = entriesOf(folder);
  std::erase_if(files,
                [&](const Path& file) { return !isOneOf(file.extension().native(), states); });
  return files;
}

std::vector<Path> liveRecordsIn(const Path& folder) {
  return recordsIn(folder, {kUnfinished, kUntested, kDone});
}

std::vector<Path> allRecordsIn(const Path& folder) {
  return recordsIn(folder, {kUnfinished, kUntested, kDone, kDropped});
}

unsigned long numberOf(const Path& record) {
  return std::strtoul(record.stem().c_str(), nullptr, 10);
}

Path recordName(const Path& folder, unsigned long number, std::string_view state) {
  return folder / fmt::format("{:08}{}", number, state);
}

void renameRecord(const Path& from, const Path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) throw diskFailure(to);
  flushFolderOf(to);
}

}  // namespace

Journal::Journal(Path root, std::function<void()> beforeStep)
    : root_(std::move(root)),
      folder_(stateFolder(root_, kJournalState)),
      beforeStep_(std::move(beforeStep)) {}

Refusals Journal::write(const JournalEntry& entry, const std::function<Refusals()>& test) {
  const Descriptor held = lock();
  recoverLocked();
  Refusals refusals;
  std::vector<Replacement> replacements;
  for (const JournalFile& file : entry.files) {
    if (const auto refusal = whyNotReplaceable(root_, file.path)) {
      refusals.push_back(*refusal);
    } else if (tryReadFile(root_ / file.path) != file.before) {
      refusals.push_back({RefusalCode::FileChanged, file.path, 0, file.path});
    }
    replacements.push_back({file.path, file.after});
  }
  if (!refusals.empty()) return refusals;

  const auto known = allRecordsIn(folder_);
  Path record = recordName(folder_, known.empty() ? 1 : numberOf(known.back()) + 1, kUnfinished);
  try {
    const DeferredSignals untilWritten;
    beforeStep_();
    writeFileAtomically(record, bytesOf(entry));
    flushFolderOf(record);
    StagedFiles files(root_, std::move(replacements), beforeStep_);
    files.stage();
    files.commit();
    record = renamed(record, test ? kUntested : kDone);
  } catch (const Error& failure) {
    recoverLocked();
    throw Error(failure.what(), "No file was changed. " + failure.remedy());
  }
  if (!test) return {};

  refusals = test();
  const Refusals obstacles = refusals.empty() ? Refusals() : rollBack(record, entry);
  if (refusals.empty() || !obstacles.empty()) renamed(record, kDone);
  if (obstacles.empty()) return refusals;
  throw Error(fmt::format("the command {}, but the edit could not be rolled back: {}",
                          refusals.front().subject, obstacles.front().cause()),
              "Take back the command's changes, then run rehome undo.");
}

std::optional<JournalEntry> Journal::last() const {
  const auto record = newest();
  return record ? std::optional(readJournalEntry(*record)) : std::nullopt;
}

std::optional<Journal::Undone> Journal::undo() {
  if (!newest()) return std::nullopt;
  const Descriptor held = lock();
  const auto record = newest();
  if (!record) return std::nullopt;
  Undone undone{readJournalEntry(*record)};
  undone.refusals = rollBack(*record, undone.entry);
  return undone;
}

std::optional<Path> Journal::drop() {
  if (!newest()) return std::nullopt;
  const Descriptor held = lock();
  const auto record = newest();
  return record ? std::optional(renamed(*record, kDropped)) : std::nullopt;
}

std::optional<Journal::Recovery> Journal::recover() {
  const auto record = newest();
  if (!record || record->extension() == kDone) return std::nullopt;
  // A write is over in a moment, but a test may take hours, or may be what has started us.
  const Descriptor held = record->extension() == kUntested
                              ? tryLockStateFolder(root_, kJournalState)
                              : lockStateFolder(root_, kJournalState);
  return held.isOpen() ? recoverLocked() : std::nullopt;
}

void Journal::adopt(const Path& folder) {
  const Descriptor held = lock();
  const auto older = liveRecordsIn(folder);
  const auto own = allRecordsIn(folder_);
  for (const Path& record : std::views::reverse(own)) {
    renameRecord(record,
                 recordName(folder_, numberOf(record) + older.size(), record.extension().native()));
  }
  // As done, because only the user's own `undo` may act on a record that came from elsewhere.
  for (std::size_t i = 0; i < older.size(); ++i)
    renameRecord(older[i], recordName(folder_, i + 1, kDone));
}

Descriptor Journal::lock() const {
  Descriptor held = tryLockStateFolder(root_, kJournalState);
  if (held.isOpen()) return held;
  if (const auto record = newest(); record && record->extension() == kUntested) {
    throw Error("another rehome is testing an edit of this project, which it may yet roll back",
                "Try again when its --test command has ended.");
  }
  return lockStateFolder(root_, kJournalState);
}

std::optional<Path> Journal::newest() const {
  const auto records = liveRecordsIn(folder_);
  return records.empty() ? std::nullopt : std::optional(records.back());
}

std::optional<Journal::Recovery> Journal::recoverLocked() {
  const auto record = newest();
  if (!record || record->extension() == kDone) return std::nullopt;
  const JournalEntry entry = readJournalEntry(*record);
  const Refusals obstacles = rollBack(*record, entry);
  if (obstacles.empty()) return Recovery{entry.description};
  // Somebody has worked on since. Their files stay, and `undo` can still be tried or dropped.
  return Recovery{entry.description, obstacles.front().file, renamed(*record, kDone)};
}

/// A file that holds its old text already, as after `git checkout`, is left alone.
Refusals Journal::rollBack(const Path& record, const JournalEntry& entry) const {
  Refusals refusals;
  std::vector<Replacement> replacements;
  for (const JournalFile& file : entry.files) {
    const auto refusal = whyNotReplaceable(root_, file.path);
    if (refusal && refusal->code == RefusalCode::NotEditable) {
      refusals.push_back(*refusal);
      continue;
    }
    removeStagedCopy(root_ / file.path);
    const Content content = tryReadFile(root_ / file.path);
    if (content == file.before) continue;
    if (content != file.after)
      refusals.push_back({RefusalCode::FileChanged, file.path, 0, file.path});
    if (refusal) refusals.push_back(*refusal);
    replacements.push_back({file.path, file.before});
  }
  if (!refusals.empty()) return refusals;

  const DeferredSignals untilWritten;
  StagedFiles files(root_, std::move(replacements), beforeStep_);
  const Path unfinished = renamed(record, kUnfinished);
  try {
    files.stage();
  } catch (const Error&) {
    renameRecord(unfinished, record);  // No file is touched yet, so the edit stays as it was.
    throw;
  }
  files.commit();
  beforeStep_();
  if (unlink(unfinished.c_str()) != 0) throw diskFailure(unfinished);
  return {};
}

Path Journal::renamed(const Path& record, std::string_view state) const {
  Path target = Path(record).replace_extension(state);
  beforeStep_();
  renameRecord(record, target);
  return target;
}

bool holdsEdits(const Path& folder) { return !liveRecordsIn(folder).empty(); }

}  // namespace rehome
