#include "support/net/url.h"

#include <fmt/core.h>

#include "support/collections.h"
#include "support/error.h"
#include "support/net/curl_parts.h"
#include "support/text.h"

namespace rehome {

Url::Url(std::string_view text, std::string_view origin) {
  const UrlParts parts{std::string(trim(text))};
  if (!isOneOf(parts.get(CURLUPART_SCHEME), {"http", "https"})) {
    throw Error(fmt::format("{} is not an http or https URL", origin),
                "Write it like http://localhost:8080/v1.");
  }
  text_ = parts.get(CURLUPART_URL);
}

Url Url::endingIn(std::string_view path) const {
  UrlParts parts(text_);
  std::string whole = parts.get(CURLUPART_PATH);
  while (whole.ends_with('/')) whole.pop_back();
  std::size_t present = path.size();
  while (!whole.ends_with(path.substr(0, present))) present = path.rfind('/', present - 1);
  whole += path.substr(present);
  parts.set(CURLUPART_PATH, whole.c_str());
  return {parts.get(CURLUPART_URL), shown()};
}

std::string Url::shown() const {
  UrlParts parts(text_);
  for (const auto part :
       {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT}) {
    parts.set(part, nullptr);
  }
  return parts.get(CURLUPART_URL);
}

std::string Url::host() const { return toLower(UrlParts(text_).get(CURLUPART_HOST)); }

bool Url::hasPath() const { return UrlParts(text_).get(CURLUPART_PATH) != "/"; }

}  // namespace rehome
