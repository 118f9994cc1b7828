#include "rewrite/journal/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/collections.h"
#include "support/error.h"
#include "support/os/state_folder.h"

namespace rehome {
namespace {

// An entry's name is its number and its state.
constexpr std::string_view kDone = ".done";
constexpr std::string_view kUnfinished = ".unfinished";

Error diskFailure(const Path& path) {
  return {fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)),
          "Check its permissions and the free disk space."};
}

Path stagedName(const Path& file) {
  return file.parent_path() / ("." + file.filename().string() + ".rehome-new");
}

void flushFolderOf(const Path& file) {
  const Descriptor folder(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  fsync(folder.get());
}

/// Paths are real when they are recorded, so a link on the way was put there since.
bool isWritable(const Path& root, const std::string& path) {
  const Path relative(path);
  return relative.is_relative() && !contains(relative, Path(".git")) &&
         realPath(root / relative) == root / relative;
}

}  // namespace

Journal::Journal(Path root, std::function<void()> beforeStep)
    : root_(std::move(root)),
      folder_(stateFolder(root_, "undo")),
      beforeStep_(std::move(beforeStep)) {}

Descriptor Journal::lock() const {
  const Path file = makeStateFolder(root_, "undo") / "lock";
  Descriptor descriptor(open(file.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (!descriptor.isOpen() || flock(descriptor.get(), LOCK_EX) != 0) throw diskFailure(file);
  return descriptor;
}

std::vector<Path> Journal::entries() const {
  std::vector<Path> files = entriesOf(folder_);
  std::erase_if(files, [](const Path& file) {
    return !isOneOf(file.extension().native(), {kDone, kUnfinished});
  });
  return files;
}

Path Journal::renamed(const Path& file, std::string_view state) const {
  Path target = Path(file).replace_extension(state);
  beforeStep_();
  if (rename(file.c_str(), target.c_str()) != 0) throw diskFailure(target);
  flushFolderOf(target);
  return target;
}

Refusals Journal::mismatches(const JournalEntry& entry, Content JournalFile::* expected) const {
  Refusals refusals;
  for (const JournalFile& file : entry.files) {
    if (!isWritable(root_, file.path)) {
      refusals.push_back({RefusalCode::NotEditable, file.path, 0,
                          file.path + " lies outside the project, in .git or behind a link"});
    } else if (tryReadFile(root_ / file.path) != file.*expected) {
      refusals.push_back({RefusalCode::FileChanged, file.path, 0, file.path});
    }
  }
  return refusals;
}

/// Stages every file first, so that a full disk stops it before any is replaced.
void Journal::replaceAll(const std::vector<JournalFile>& files,
                         Content JournalFile::* content) const {
  for (const JournalFile& file : files) {
    const Path path = root_ / file.path;
    const Path staged = stagedName(path);
    struct stat status = {};
    beforeStep_();
    if (file.before && stat(path.c_str(), &status) != 0) throw diskFailure(path);
    unlink(staged.c_str());
    if (file.*content) writeFile(staged, *(file.*content));
    if (!file.before) continue;
    const bool ownerKept = chown(staged.c_str(), status.st_uid, status.st_gid) == 0;
    if (chmod(staged.c_str(), status.st_mode & (ownerKept ? ALLPERMS : ACCESSPERMS)) != 0)
      throw diskFailure(staged);
  }
  for (const JournalFile& file : files) {
    const Path path = root_ / file.path;
    beforeStep_();
    if ((file.*content ? rename(stagedName(path).c_str(), path.c_str()) : unlink(path.c_str())) !=
        0)
      throw diskFailure(path);
    flushFolderOf(path);
  }
}

std::optional<JournalEntry> Journal::recoverLocked() {
  const auto files = entries();
  if (files.empty() || files.back().extension() != kUnfinished) return std::nullopt;
  JournalEntry entry = readJournalEntry(files.back());
  std::vector<JournalFile> written;
  for (const JournalFile& file : entry.files) {
    const auto content =
        isWritable(root_, file.path) ? tryReadFile(root_ / file.path) : std::nullopt;
    if (content != file.before && content != file.after) {
      throw Error(
          fmt::format("'{}' was cut short, and {} has been changed since", entry.description,
                      file.path),
          fmt::format(
              "Check that edit's files by hand, then delete {}, which holds their old text.",
              files.back().string()));
    }
    unlink(stagedName(root_ / file.path).c_str());
    if (content == file.after) written.push_back(file);
  }
  replaceAll(written, &JournalFile::before);
  beforeStep_();
  if (unlink(files.back().c_str()) != 0) throw diskFailure(files.back());
  return entry;
}

std::optional<JournalEntry> Journal::recover() {
  const auto files = entries();
  if (files.empty() || files.back().extension() != kUnfinished) return std::nullopt;
  const Descriptor held = lock();
  return recoverLocked();
}

Refusals Journal::write(const JournalEntry& entry) {
  const Descriptor held = lock();
  recoverLocked();
  if (Refusals refusals = mismatches(entry, &JournalFile::before); !refusals.empty())
    return refusals;
  const auto files = entries();
  const unsigned long number =
      files.empty() ? 1 : std::strtoul(files.back().stem().c_str(), nullptr, 10) + 1;
  const Path record = folder_ / fmt::format("{:08}{}", number, kUnfinished);
  try {
    beforeStep_();
    writeFileAtomically(record, bytesOf(entry));
    flushFolderOf(record);
    replaceAll(entry.files, &JournalFile::after);
    renamed(record, kDone);
  } catch (const Error& failure) {
    recoverLocked();
    throw Error(failure.what(), "No file was changed. " + failure.remedy());
  }
  return {};
}

std::optional<Journal::Undone> Journal::undo() {
  if (entries().empty()) return std::nullopt;
  const Descriptor held = lock();
  if (auto interrupted = recoverLocked()) return Undone{std::move(*interrupted)};
  const auto files = entries();
  if (files.empty()) return std::nullopt;
  Undone undone{readJournalEntry(files.back())};
  undone.refusals = mismatches(undone.entry, &JournalFile::after);
  if (!undone.refusals.empty()) return undone;
  renamed(files.back(), kUnfinished);
  recoverLocked();
  return undone;
}

}  // namespace rehome
