#pragma once

#include "cli/commands.h"
#include "pipeline/session.h"

namespace rehome {

/// move and apply.
ExitStatus runEdit(const Arguments& arguments, Format format, Session& session, Console& console);

ExitStatus runUndo(const Configuration& configuration, Console& console);

}  // namespace rehome
