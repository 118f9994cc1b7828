#pragma once

#include "rewrite/plan.h"
#include "support/reporter.h"

namespace rehome {

/// Lets clang-format lay out the edited lines of each file that a .clang-format under the root
/// governs. No token changes, and a statement that its author laid out otherwise keeps that layout.
void formatEditedLines(Change& change, const Path& root, const Reporter& reporter);

}  // namespace rehome
