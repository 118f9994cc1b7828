// Reads a git history. Nothing here touches a work tree, the staging area or a reference.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.h"

struct git_repository;

namespace rehome {

struct Commit {
  std::string id;
  std::vector<std::string> parents;
  std::string date;  ///< The committer's, as YYYY-MM-DD in their time zone.
};

/// A regular file of a commit.
struct TreeFile {
  std::string path;
  std::string blob;
};

/// A renamed file counts as one that is deleted and one that is added.
struct FileChange {
  std::string path;
  std::string before;  ///< A blob's id; empty where the file does not exist.
  std::string after;
};

using PathFilter = std::function<bool(std::string_view path)>;

/// Every member throws Error where git's objects are missing or damaged.
class Repository {
 public:
  /// A work tree's root or a bare repository.
  explicit Repository(const Path& folder);

  git_repository* handle() const { return handle_.get(); }
  /// OWNER/NAME from the address of the remote `origin`, if there is one.
  std::optional<std::string> originName() const;

  Commit commit(const std::string& revision) const;
  /// The commits of `A..B`, or all up to one revision, children before their parents.
  std::vector<Commit> history(const std::string& range) const;

  /// Sorted by path. An empty `from` stands for an empty tree.
  std::vector<FileChange> changes(const std::string& from, const std::string& to) const;
  /// Leaves out links, submodules and paths that git itself would not check out.
  std::vector<TreeFile> files(const std::string& revision) const;
  std::string blob(const std::string& id) const;
  /// Writes the wanted files of a revision into a folder.
  void exportTree(const std::string& revision, const Path& folder, const PathFilter& wanted) const;
  /// Writes one of a revision's folders, or with "" all of it, as git would: with modes and links.
  void checkOut(const std::string& revision, const std::string& part, const Path& folder) const;

 private:
  std::shared_ptr<git_repository> handle_;
};

}  // namespace rehome
