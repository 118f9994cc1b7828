#include "support/net/file_uri.h"

#include <vector>

#include "support/net/curl_parts.h"
#include "support/text.h"

namespace rehome {

std::string uriOf(std::string_view path) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, "/")) {
    parts.emplace_back(
        Owned<char, &curl_free>(curl_easy_escape(nullptr, std::string(part).c_str(), 0)).get());
  }
  return (path.starts_with('/') ? "file://" : "") + join(parts, "/");
}

std::optional<std::string> pathOfUri(const std::string& uri) {
  const UrlParts parts(uri);
  if (parts.get(CURLUPART_SCHEME) != "file") return std::nullopt;
  return parts.get(CURLUPART_PATH, CURLU_URLDECODE);
}

}  // namespace rehome
