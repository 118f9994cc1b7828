// libcurl's handles as owners, for this folder alone.
#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace rehome {

template <class T, auto release>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(release), release>>;

class UrlParts {
 public:
  /// Text that is no URL has only empty parts.
  explicit UrlParts(const std::string& text) : handle_(curl_url()) {
    if (!set(CURLUPART_URL, text.c_str())) handle_.reset(curl_url());
  }

  bool set(CURLUPart part, const char* value) {
    return curl_url_set(handle_.get(), part, value, 0) == CURLUE_OK;
  }

  std::string get(CURLUPart part, unsigned flags = 0) const {
    char* value = nullptr;
    if (curl_url_get(handle_.get(), part, &value, flags) != CURLUE_OK) return "";
    return Owned<char, &curl_free>(value).get();
  }

 private:
  Owned<CURLU, &curl_url_cleanup> handle_;
};

}  // namespace rehome
