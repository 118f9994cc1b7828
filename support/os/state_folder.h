// .rehome/ at a project's root. A stranger's repository may bring its own, so everything in it lies
// under a name derived from a secret of this user on this machine. Nothing else there is opened.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "support/os/files.h"

namespace rehome {

// The purposes.
constexpr std::string_view kCacheState = "cache";
constexpr std::string_view kJournalState = "undo";
constexpr std::string_view kFeedbackState = "feedback";

/// Creates and returns .rehome/PURPOSE/STAMP. Throws Error if that fails or would follow a link.
Path makeStateFolder(const Path& root, std::string_view purpose);

/// The same path, without creating it.
Path stateFolder(const Path& root, std::string_view purpose);

/// Waits until no other process holds that folder, and holds it while the result lives. Throws
/// Error.
Descriptor lockStateFolder(const Path& root, std::string_view purpose);
/// The same, but the result is not open if another process holds the folder.
Descriptor tryLockStateFolder(const Path& root, std::string_view purpose);

/// This user's folders that were made with another secret, the latest first. Nothing in them may be
/// read unless the user asks for that.
std::vector<Path> strandedStateFolders(const Path& root, std::string_view purpose);
/// Nothing for a user without a home.
std::optional<Path> secretFile();

}  // namespace rehome
