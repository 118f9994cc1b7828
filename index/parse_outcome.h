#pragma once

#include <string>
#include <vector>

namespace rehome {

/// How well a unit parsed.
struct ParseOutcome {
  std::string failure;     ///< Why it gave no facts at all, such as "crashed"; else empty.
  std::string firstError;  ///< With its place. A missing header comes before other errors.
  /// The files to describe in which the preprocessor left none of the function definitions.
  std::vector<std::string> inactiveFiles;

  /// What to do about the first error.
  std::string remedy() const;
};

}  // namespace rehome
