// The only way in which rehome runs git on a repository.
//
// The repository may be a stranger's, with settings and attributes that name programs: filters,
// diff drivers, hooks, a pager, gpg. So there is a closed list of commands, which print what git
// has stored. None of them writes the index or a reference, shows a patch, checks a signature, or
// opens a tracked file of the work tree. `git status` and `git diff-files` do the last, through
// the file's filter.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/os/subprocess.h"

namespace rehome {

enum class Plumbing : std::uint8_t {
  GitFolder,
  HooksFolder,
  HeadId,
  OriginUrl,
  PromisorSettings,
  Objects,      ///< For each name on its input: `ID TYPE SIZE`, and the content.
  TreeChanges,  ///< For each pair of trees on its input: that line, and the files that differ.
  TreeFiles,    ///< Takes a commit.
  History,      ///< Takes commits, with `^` before those to leave out.
  MergeBase,    ///< Takes two commits.
  IndexFiles,   ///< The staged files with their stamps, and the untracked ones.
};

/// `folder` is the top of a work tree, or a bare repository. The operands are object ids, so that
/// none can be an option; a name that the user gave goes to the input of `Objects`. Throws Error if
/// git is not installed.
Command plumbingCommand(Plumbing what, const Path& folder,
                        const std::vector<std::string>& ids = {});

/// Throws Error if git is not installed.
Path gitProgram();

/// The reason that git gave on its standard error, on one line.
std::string gitComplaintIn(std::string_view errors);

/// For a mode as git prints it, such as 100644.
inline bool isRegularMode(std::string_view mode) { return mode.starts_with("100"); }

/// False for a path that git itself would not check out, such as `../x` or `.git/config`.
bool isSafeTrackedPath(std::string_view path);

}  // namespace rehome
