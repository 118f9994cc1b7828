// The versions that are compared live in scratch folders, so no build touches the user's tree.
#pragma once

#include <string>

#include "support/os/files.h"

namespace rehome {

/// Leaves out git's and rehome's folders, and build folders, whose settings point at the original.
/// The copied sources are newer than all other files, so that make rebuilds them. Throws Error.
void copyProject(const Path& root, const Path& copy);

/// The project as a revision of its repository has it. Submodules are as in the work tree. Throws
/// Error.
void copyRevision(const Path& root, const std::string& revision, const Path& copy);

/// A unified diff, with paths from the project's root or from the top of its repository. Throws
/// Error.
void applyPatch(const Path& patch, const Path& root, const Path& copy);

/// Runs the user's command in the copy. Throws Error, with its last lines, if it fails.
void build(const std::string& command, const Path& copy, const std::string& version);

}  // namespace rehome
