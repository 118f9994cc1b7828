// Reads a git history. Nothing here touches a work tree, the staging area or a reference.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/git/plumbing.h"
#include "support/os/coprocess.h"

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

/// Every member throws Error where git's objects are missing or damaged. It keeps git running
/// between calls, so a forked worker must open a Repository of its own.
class Repository {
 public:
  /// A work tree's root or a bare repository.
  explicit Repository(const Path& folder);

  const Path& folder() const { return folder_; }
  /// Such as FOLDER/.git. A linked work tree has one of its own.
  const Path& gitFolder() const { return gitFolder_; }
  /// OWNER/NAME from the address of the remote `origin`, if there is one.
  std::optional<std::string> originName() const;
  /// True for a clone made with --filter, which may lack trees and blobs.
  bool isPartial() const;

  std::string commitId(const std::string& revision) const;
  /// The commits of `A..B`, or all up to one revision, children before their parents.
  std::vector<Commit> history(const std::string& range) const;

  /// Sorted by path. Both leave out links, submodules and paths that git would not check out.
  std::vector<FileChange> changes(const std::string& from, const std::string& to) const;
  std::vector<TreeFile> files(const std::string& revision) const;
  std::string blob(const std::string& id) const;
  /// Writes the wanted files of a revision into a folder.
  void exportTree(const std::string& revision, const Path& folder, const PathFilter& wanted) const;
  /// Writes one of a revision's folders, or with "" all of it: with modes and links, an empty
  /// folder for each submodule, and no filter applied.
  void checkOut(const std::string& revision, const std::string& part, const Path& folder) const;

  /// The command's output. `subject` is what an Error says could not be read.
  std::string outputOf(Plumbing what, std::string_view subject,
                       const std::vector<std::string>& ids = {}) const;
  /// The line that the command prints, or nothing if it fails.
  std::optional<std::string> answerTo(Plumbing what,
                                      const std::vector<std::string>& ids = {}) const;

 private:
  struct Object {
    std::string id;  ///< Empty if git cannot read it.
    std::string type;
    std::string content;
    std::string errors;
  };

  struct TreeEntry {
    std::string mode;
    std::string id;
    std::string path;
  };

  Object object(const std::string& name) const;
  Object commit(const std::string& revision) const;
  std::vector<TreeEntry> entries(const std::string& revision) const;
  Error unreadable(std::string_view subject, std::string_view errors) const;

  Path folder_;
  Path gitFolder_;
  // Each starts when it is first needed, and again after a failure, which may have ended it.
  mutable std::unique_ptr<Coprocess> objects_;
  mutable std::unique_ptr<Coprocess> treeChanges_;
};

}  // namespace rehome
