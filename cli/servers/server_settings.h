#pragma once

#include "cli/options.h"

namespace rehome {

/// The settings for one job of a server. They name a model or an embedder only if the server's own
/// command line does, so that no source leaves the machine unasked. Throws Error.
Settings settingsForJob(const Path& root, const FlagValues& flags, const Reporter& reporter);

/// The flags with absolute paths, for a server that changes its working folder.
FlagValues withAbsolutePaths(FlagValues flags);

}  // namespace rehome
