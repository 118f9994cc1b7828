// Suggestions as an editor shows them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/servers/lsp/workspace.h"
#include "pipeline/session.h"

namespace rehome {

/// In a job: the suggestions that concern the buffer, for `takeMarks`. It has a `doubt` if some of
/// the code could not be analysed. Throws Error.
Json findMarks(const Buffer& buffer, const std::vector<std::string>& kinds,
               const Workspace& workspace, Session& session);

/// The buffer may have changed since they were found.
void takeMarks(Buffer& buffer, const Json& found);

/// The buffer has just had the earlier text. Its marks follow their lines, and those whose code has
/// changed go. False if none moved or went.
bool moveMarks(Buffer& buffer, std::string_view earlier);

Json diagnosticOf(const Mark& mark, const Positions& positions);

}  // namespace rehome
