// The operations that write to a project: `apply`, `undo` and `recover`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/edits/edit.h"

namespace rehome {

/// Writes the edit, or refuses if any source has changed since it was verified. If `testCommand` is
/// given and then fails or is interrupted, the edit is rolled back. Throws Error if the disk fails.
Refusals applyEdit(const VerifiedEdit& edit, const std::string& testCommand, const Path& root);

struct UndoneEdit {
  std::string description;
  std::vector<std::string> files;
  Refusals refusals;  ///< If there are any, nothing was changed.
};

/// What `undoEdit` would take back. Throws Error if there is nothing.
std::string describeLastEdit(const Path& root);

/// Takes back the last edit. Throws Error if there is none.
UndoneEdit undoEdit(const Path& root);

/// Gives up undoing the last edit, and says where its record is kept. Throws Error if there is
/// none.
Path dropEdit(const Path& root);

/// Rolls back an edit that was cut short, and gives the warning that says so.
std::optional<std::string> recoverEdit(const Path& root);

}  // namespace rehome
