// Puts `rehome check --staged` into git's pre-commit hook, and takes it out again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

struct HookOutcome {
  enum class Kind : std::uint8_t {
    Created,
    Joined,   ///< Added to a shell script that was there.
    Chained,  ///< Another kind of hook was there. It has a new name, and the new one runs it.
    Updated,
    Removed,
    Absent,
  };

  Kind kind = Kind::Created;
  Path file;
};

/// `arguments` are added to the check's command line. Both throw Error.
HookOutcome installHook(const Path& root, const std::vector<std::string>& arguments);
HookOutcome uninstallHook(const Path& root);

/// The hook that `installHook` wrote, if it is there. Throws Error.
std::optional<Path> installedHook(const Path& root);

}  // namespace rehome
