// The journal and the personal feedback are tied to a secret in the user's home. With a new home,
// or in a new container, they are still in the project, but rehome ignores them as it would a
// stranger's.
#pragma once

#include <optional>
#include <string>

#include "support/os/files.h"

namespace rehome {

/// Names the folders, the secret and the remedy. Nothing if no such work lies in the project.
std::optional<std::string> describeStrandedState(const Path& root);

/// Makes that work the user's again, and deletes the caches that were made with other secrets.
/// Says what it took over, if anything. Throws Error.
std::optional<std::string> adoptStrandedState(const Path& root);

}  // namespace rehome
