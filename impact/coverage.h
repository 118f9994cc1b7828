#pragma once

#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

/// True if a build in the folder was made with --coverage.
bool hasCoverageNotes(const Path& folder);

/// Asks gcov what ran in the changed version, and warns of changed lines that did not.
void reportCoverage(const Path& original, const Path& changed, const Reporter& reporter);

}  // namespace rehome
