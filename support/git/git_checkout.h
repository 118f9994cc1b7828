// Reads what git knows about a work tree: its staging area, its unstaged edits and its hooks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/git/git.h"

namespace rehome {

/// The top of the work tree that holds the folder. A submodule is a work tree of its own.
std::optional<Path> workTreeAround(const Path& folder);

/// Paths are relative to the top. Every member throws Error where git's files cannot be read.
class Checkout {
 public:
  explicit Checkout(const Path& top);

  const Repository& repository() const { return repository_; }

  /// Those of the next commit: none before the first one, and several during a merge.
  std::vector<std::string> parents() const;
  /// The commit at which HEAD's history leaves the revision's.
  std::string forkPoint(const std::string& revision) const;

  /// The blob of each regular file that the next commit would hold. Both of these honour
  /// GIT_INDEX_FILE, by which `git commit -a` and `git commit FILE` tell a hook what they commit.
  std::map<std::string, std::string> stagedFiles() const;
  /// The files that differ from what is staged, with the untracked ones that are not ignored.
  std::vector<std::string> unstagedFiles() const;

  Path hooksFolder() const;

 private:
  Path top_;
  Repository repository_;
};

}  // namespace rehome
