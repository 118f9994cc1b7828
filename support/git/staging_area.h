// git's index, and how the work tree differs from it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/git/git.h"

namespace rehome {

/// Paths are relative to the top of the work tree. Links and submodules are left out.
struct StagingArea {
  /// The blob of each file that the next commit would hold, but for those in `notCheckedOut`.
  std::map<std::string, std::string> blobs;
  /// The files that differ from what is staged, with the untracked ones that are not ignored.
  std::vector<std::string> unstaged;
  /// Those that a sparse checkout keeps off the disk. A partial clone does not have their blobs.
  std::vector<std::string> notCheckedOut;
  /// Those on the disk that git was told to take as unchanged.
  std::vector<std::string> assumedUnchanged;
};

/// Honours GIT_INDEX_FILE, by which `git commit -a` and `git commit FILE` tell a hook what they
/// commit. Throws Error.
StagingArea readStagingArea(const Repository& repository, const PathFilter& wanted);

}  // namespace rehome
