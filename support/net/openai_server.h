#pragma once

#include <string>
#include <string_view>

#include "support/net/http.h"

namespace rehome {

/// The address and the key for one path, such as "/embeddings", of an OpenAI-compatible server: the
/// one at the URL that the option gave, or at OPENAI_BASE_URL, or OpenAI's own. Throws Error.
Endpoint openAiEndpoint(const std::string& url, std::string_view option, std::string_view path);

}  // namespace rehome
