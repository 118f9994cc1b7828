#include "support/net/openai_server.h"

#include <fmt/core.h>

#include "support/os/files.h"

namespace rehome {

Endpoint openAiEndpoint(const std::string& url, std::string_view option, std::string_view path) {
  const std::string fallback =
      environmentVariable("OPENAI_BASE_URL").value_or("https://api.openai.com/v1");
  Url base = url.empty() ? Url(fallback, "OPENAI_BASE_URL") : Url(url, option);
  if (!base.hasPath()) base = base.endingIn("/v1");

  const bool isVoyage = base.host() == "api.voyageai.com";
  const std::string variable = isVoyage ? "VOYAGE_API_KEY" : "OPENAI_API_KEY";
  ApiKey key = apiKeyFrom(variable);
  if (key.secret.empty()) {
    if (isVoyage || base.host() == "api.openai.com") {
      throw Error(fmt::format("{} needs a key, and {} is not set", base.host(), variable),
                  fmt::format("Set {}, or name another server with {}.", variable, option));
    }
    key = apiKeyFrom("LLAMA_API_KEY");
  }
  return {.url = base.endingIn(path), .key = key};
}

}  // namespace rehome
