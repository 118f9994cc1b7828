#pragma once

#include <string>

#include "pipeline/edit.h"

namespace rehome {

struct FileLines {
  std::string file;
  LineRange lines;
};

/// `written` is FILE:FIRST-LAST, or FILE:LINE. Throws Error.
FileLines findLines(Session& session, const std::string& written);

/// The oldest C++, such as 11 or 20, as which the build compiles the file.
int standardOf(const std::string& file, const Index& index);

/// Checks and plans an extraction. It verifies just enough to know which plan to show.
ProposedEdit proposeExtraction(Session& session, const FileLines& selection,
                               const std::string& name);

}  // namespace rehome
