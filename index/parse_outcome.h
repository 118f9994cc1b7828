#pragma once

#include <string>
#include <vector>

#include "support/place.h"

namespace rehome {

/// How well a unit parsed.
struct ParseOutcome {
  std::string failure;     ///< Why it gave no facts at all, such as "crashed"; else empty.
  std::string firstError;  ///< With its place. A missing header comes before other errors.
  /// The definitions in the files to describe that the preprocessor left out, by their names.
  /// Sorted.
  std::vector<Place> inactiveFunctions;

  /// What to do about the first error.
  std::string remedy() const;
};

}  // namespace rehome
