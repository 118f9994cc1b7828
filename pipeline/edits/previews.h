// A verified edit that waits in the cache, so that one call can show it and a later one write it.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/edits/edit.h"

namespace rehome {

/// Gives its id, which is the same whenever the same edit is made of the same project.
std::string keepPreview(const VerifiedEdit& edit, Session& session);

/// False for the id of a suggestion.
bool isPreviewId(std::string_view id);

/// The edit with the snapshot on which it was verified, so `applyEdit` refuses it if the project
/// has changed since. Throws Error.
VerifiedEdit recallPreview(std::string_view id, Session& session);

}  // namespace rehome
