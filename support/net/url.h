#pragma once

#include <string>
#include <string_view>

namespace rehome {

/// An http or https URL. Its user name, password and query count as secrets.
class Url {
 public:
  /// Throws Error, which names the origin (an option or a variable) and never repeats the text.
  Url(std::string_view text, std::string_view origin);

  /// This URL with the path, which starts with a slash, appended. Folders that it already ends in
  /// are not repeated: "/v1" and "/v1/messages" give "/v1/messages".
  Url endingIn(std::string_view path) const;

  const std::string& text() const { return text_; }
  /// Without the secrets: safe for messages and cache keys.
  std::string shown() const;
  std::string host() const;
  bool hasPath() const;

 private:
  std::string text_;
};

}  // namespace rehome
