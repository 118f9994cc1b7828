// .rehome/ at a project's root. A stranger's repository may bring its own, so everything in it lies
// under a name derived from a secret of this user on this machine. Nothing else there is opened.
#pragma once

#include <string_view>

#include "support/os/files.h"

namespace rehome {

/// Creates and returns .rehome/PURPOSE/STAMP. Throws Error if that fails or would follow a link.
Path makeStateFolder(const Path& root, std::string_view purpose);

/// The same path, without creating it.
Path stateFolder(const Path& root, std::string_view purpose);

}  // namespace rehome
