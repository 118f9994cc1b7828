// git would compare a file with its blob through the filter that the repository names, so the
// comparison is made here. As in git, a file whose stamp is the recorded one is not read.
#include "support/git/staging_area.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "support/os/platform.h"
#include "support/text.h"

namespace rehome {
namespace {

/// One file of `git ls-files -z -v --stage --debug --others`:
///
///   H 100644 ID 0\tPATH\0  ctime: 1:2\n  mtime: 1:2\n  ...  size: 3\tflags: 0\n
///   ? UNTRACKED_PATH\0
///
/// git does not promise the form of the details. Without them, each file is compared by content.
struct IndexRecord {
  char tag = 0;
  std::string_view mode;
  std::string_view blob;
  std::string_view stage;
  std::string_view path;
  std::string_view details;

  bool isUntracked() const { return tag == '?'; }
  bool skipsWorkTree() const { return tag == 'S' || tag == 's'; }
  bool isAssumedUnchanged() const { return skipsWorkTree() || std::islower(tag) != 0; }

  /// Of a file with conflicts, our side stands until they are resolved. `git add -N` stages
  /// nothing.
  bool isCommitted() const {
    constexpr std::int64_t kIntentToAdd = 0x2000'0000;
    return (stage == "0" || stage == "2") &&
           (numberAtStart(after("flags: "), 16) & kIntentToAdd) == 0;
  }

  FileStamp stamp() const {
    return {timeAfter("ctime: "), timeAfter("mtime: "), numberAtStart(after("size: "))};
  }

 private:
  static std::int64_t numberAtStart(std::string_view text, int base = 10) {
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return number;
  }

  std::string_view after(std::string_view label) const {
    const std::size_t start = details.find(label);
    return start == std::string_view::npos ? "" : details.substr(start + label.size());
  }

  FileTime timeAfter(std::string_view label) const {
    const std::string_view time = after(label);
    return {numberAtStart(time), numberAtStart(time.substr(time.find(':') + 1))};
  }
};

/// Removes the text up to the delimiter from `rest`, and the delimiter too.
std::string_view takeField(std::string_view& rest, char delimiter) {
  const std::string_view field = rest.substr(0, rest.find(delimiter));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

IndexRecord takeIndexRecord(std::string_view& rest) {
  IndexRecord record{.tag = rest.front()};
  takeField(rest, ' ');
  if (!record.isUntracked()) {
    record.mode = takeField(rest, ' ');
    record.blob = takeField(rest, ' ');
    record.stage = takeField(rest, '\t');
  }
  record.path = takeField(rest, '\0');
  const std::string_view details = rest;
  while (rest.starts_with(' ')) takeField(rest, '\n');
  record.details = details.substr(0, details.size() - rest.size());
  return record;
}

/// git may convert line ends as it checks a file out.
bool holdsBlob(const Path& file, std::string_view blob) {
  const auto bytes = tryReadFile(file);
  return bytes &&
         (*bytes == blob || replaceAll(*bytes, "\r\n", "\n") == replaceAll(blob, "\r\n", "\n"));
}

FileTime timeOfIndex(const Repository& repository) {
  const auto named = environmentVariable("GIT_INDEX_FILE");
  const Path file = named ? repository.folder() / *named : repository.gitFolder() / "index";
  return stampOf(file).value_or(FileStamp()).modified;
}

}  // namespace

StagingArea readStagingArea(const Repository& repository, const PathFilter& wanted) {
  const FileTime indexWritten = timeOfIndex(repository);
  const auto isUnchanged = [&](const IndexRecord& record, const FileStamp& stamp) {
    // A write in the same tick of the clock as `git add` leaves the stamp as it was.
    const bool stampTells = stamp.modified.seconds < indexWritten.seconds;
    return record.isAssumedUnchanged() || (stampTells && stamp == record.stamp()) ||
           holdsBlob(repository.folder() / record.path, repository.blob(std::string(record.blob)));
  };
  const std::string listing = repository.outputOf(Plumbing::IndexFiles, "the staging area");
  StagingArea area;
  for (std::string_view rest = listing; !rest.empty();) {
    const IndexRecord record = takeIndexRecord(rest);
    if (!wanted(record.path) || !isSafeTrackedPath(record.path)) continue;
    const std::string path(record.path);
    const auto stamp = stampOf(repository.folder() / path);
    if (!isRegularMode(record.mode) || !record.isCommitted()) {
      if (stamp) area.unstaged.push_back(path);
    } else if (record.skipsWorkTree() && !stamp) {
      area.notCheckedOut.push_back(path);
    } else {
      area.blobs[path] = record.blob;
      if (record.isAssumedUnchanged()) area.assumedUnchanged.push_back(path);
      if (!stamp || !isUnchanged(record, *stamp)) area.unstaged.push_back(path);
    }
  }
  return area;
}

}  // namespace rehome
