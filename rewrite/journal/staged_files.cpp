#include "rewrite/journal/staged_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "support/collections.h"

namespace rehome {
namespace {

Path stagedName(const Path& file) {
  return file.parent_path() / ("." + file.filename().string() + ".rehome-new");
}

void overwriteInPlace(const Path& file, const std::string& bytes) {
  const Descriptor opened(open(file.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
  const auto size = ssize_t(bytes.size());
  if (!opened.isOpen() || pwrite(opened.get(), bytes.data(), bytes.size(), 0) != size ||
      ftruncate(opened.get(), size) != 0 || fsync(opened.get()) != 0)
    throw diskFailure(file);
}

}  // namespace

StagedFiles::StagedFiles(const Path& root, std::vector<Replacement> replacements,
                         const std::function<void()>& beforeStep)
    : root_(root), replacements_(std::move(replacements)), beforeStep_(beforeStep) {}

StagedFiles::~StagedFiles() {
  for (const Replacement& file : replacements_) removeStagedCopy(root_ / file.path);
}

void StagedFiles::stage() {
  for (const Replacement& file : replacements_) {
    const Path path = root_ / file.path;
    const Path staged = stagedName(path);
    beforeStep_();
    removeStagedCopy(path);
    if (!file.content) continue;
    std::error_code reportedByTheWrite;
    std::filesystem::create_directories(path.parent_path(), reportedByTheWrite);
    writeFile(staged, *file.content);
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) continue;
    if (chown(staged.c_str(), status.st_uid, status.st_gid) != 0) {
      ofOtherOwners_.push_back(file.path);
    } else if (chmod(staged.c_str(), status.st_mode & ALLPERMS) != 0) {
      throw diskFailure(staged);
    }
  }
}

void StagedFiles::commit() {
  for (const Replacement& file : replacements_) {
    const Path path = root_ / file.path;
    beforeStep_();
    if (!file.content) {
      if (unlink(path.c_str()) != 0) throw diskFailure(path);
    } else if (contains(ofOtherOwners_, file.path)) {
      // Only root can give a new file away, so the old one must stay. The staged copy has held the
      // space for its content.
      removeStagedCopy(path);
      overwriteInPlace(path, *file.content);
    } else if (rename(stagedName(path).c_str(), path.c_str()) != 0) {
      throw diskFailure(path);
    }
    flushFolderOf(path);
  }
}

void removeStagedCopy(const Path& file) { unlink(stagedName(file).c_str()); }

std::optional<Refusal> whyNotReplaceable(const Path& root, const std::string& path) {
  const Path relative(path);
  // Paths are real when they are recorded, so a link on the way was put there since.
  if (!relative.is_relative() || contains(relative, Path(".git")) ||
      realPath(root / relative) != root / relative) {
    return Refusal{RefusalCode::NotEditable, path, 0,
                   path + " lies outside the project, in .git or behind a link"};
  }
  // A rename would replace it all the same.
  if (isFile(root / path) && access((root / path).c_str(), W_OK) != 0)
    return Refusal{RefusalCode::ReadOnly, path, 0, path};
  return std::nullopt;
}

Error diskFailure(const Path& path) {
  return {fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)),
          "Check its permissions and the free disk space."};
}

void flushFolderOf(const Path& file) {
  const Descriptor folder(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  fsync(folder.get());
}

}  // namespace rehome
