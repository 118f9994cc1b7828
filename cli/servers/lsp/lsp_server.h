// `rehome lsp`: suggestions as diagnostics, and edits as code actions. Hover, rename and all else
// are left to clangd.
#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

namespace rehome {

/// Serves on stdin and stdout. False if the editor left without a `shutdown`.
bool serveLsp(const Arguments& arguments, Console& console);

}  // namespace rehome
