#pragma once

#include <string>
#include <vector>
#include "pipeline/edits/edit.h"

namespace rehome {

/// Checks and plans a move of functions or classes, as the user named them, to a file that need not
/// exist. Throws Error.
ProposedEdit proposeMoveToFile(const std::vector<std::string>& subjects, const std::string& file,
                               bool breaksApi, Session& session);

}  // namespace rehome
