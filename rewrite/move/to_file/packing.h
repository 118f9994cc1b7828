// Keeps a passage under the pragmas that it had.
#pragma once

#include "rewrite/draft.h"
#include "static_checks/move/to_file/to_file.h"

namespace rehome {

/// The passage's lines for that place. Those of a packed class get a `#pragma pack` of their own.
/// Throws CannotEdit if any other pragma is in force at only one of the two places.
Text underOwnPragmas(const Text& lines, const Passage& passage, const Place& place, Draft& draft);

}  // namespace rehome
