#pragma once

#include <cstdint>
#include <string>

#include "cli/servers/rpc.h"

namespace rehome {

/// The editor is first asked to take a token of the server's.
enum class TokenMaker : std::uint8_t { Editor, Server };

/// The job's key when the user cancels its progress.
std::string progressKeyOf(const Json& token);

/// The same job, whose progress the editor shows from its first step to its end.
Job withShownProgress(Job job, Rpc& rpc, const std::string& title, const Json& token,
                      TokenMaker maker);

}  // namespace rehome
