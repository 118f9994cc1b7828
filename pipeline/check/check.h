#pragma once

#include "pipeline/check/change_set.h"
#include "pipeline/suggest.h"

namespace rehome {

struct CheckResult {
  SuggestResult found;  ///< Only what the change introduces or makes worse.
  Overlay overlay;      ///< The text that the findings' lines refer to.
  std::size_t editedFunctions = 0;
  bool foundNoDatabase = false;
};

/// Parses only the classes of the functions that the change edits, and their earlier versions only
/// where there is something to report. Throws Error.
CheckResult check(Settings settings, const ChangeRequest& request,
                  const std::vector<std::string>& kinds, const Reporter& reporter);

}  // namespace rehome
