// The results of `suggest` and `check`, in each of their formats.
#pragma once

#include <cstddef>
#include <string>

#include "cli/console.h"
#include "cli/formats/json_output.h"
#include "pipeline/edits/drafts.h"
#include "pipeline/suggest.h"

namespace rehome {

struct SuggestionReport {
  const SuggestResult& result;
  const Sources& sources;
  Warnings warnings;
  bool isOfChange = false;  ///< Then the formats that people read are empty if all is well.
  std::size_t limit = 0;    ///< Of the entries in text; 0 for none.
  bool showsSignals = false;
  DraftDiffs diffs;  ///< Only HTML shows them.

  /// As review tools want it: from the top of the work tree, which may lie above the root.
  std::string trackedPath(const std::string& file) const;
};

/// Those that `render` can write.
std::vector<Format> reportFormats();
std::string render(const SuggestionReport& report, Format format, const Painter& paint);

/// Tells the user if the format's reader shows only some of that many suggestions.
void noteUnshown(std::size_t suggestions, Format format, Console& console);

std::string renderSarif(const SuggestionReport& report);
std::string renderHtml(const SuggestionReport& report);

}  // namespace rehome
