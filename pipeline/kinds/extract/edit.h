#pragma once

#include <cstdint>
#include <string>

#include "pipeline/edits/edit.h"
#include "pipeline/suggestion.h"
#include "static_checks/move/move.h"

namespace rehome {

/// What becomes of a range that runs past the end of its file.
enum class Overrun : std::uint8_t { IsAnError, IsCutOff };

/// `written` is FILE:FIRST-LAST, or FILE:LINE. Throws Error.
FileLines findLines(Session& session, const std::string& written,
                    Overrun overrun = Overrun::IsAnError);

/// Checks and plans an extraction. It verifies just enough to know which plan to show.
ProposedEdit proposeExtraction(Session& session, const FileLines& selection,
                               const std::string& name);

/// Extracts the lines, and moves the new function to the target.
ProposedEdit proposeExtractionAndMove(Session& session, const FileLines& selection,
                                      const std::string& name, const SuggestedTarget& target,
                                      MoveOptions options);

}  // namespace rehome
