// Keeps tests, vendored, generated and excluded code out of what a tool tells the chat's model.
#pragma once

#include "cli/formats/json_output.h"
#include "pipeline/session.h"

namespace rehome {

/// `scope` is a tool's argument. Throws Error if it names such a class or file.
void checkScopeIsOwn(const Json& scope, Session& session);

/// Cuts such files out of a result's source and diff, and empties the entries that lie in one.
void withholdForeignCode(Json& content, const Catalogue& catalogue);

/// Replaces each message that names an excluded file, since it may quote it too.
void withholdForeignText(Json& content, const Catalogue& catalogue);

}  // namespace rehome
