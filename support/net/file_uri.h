#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rehome {

/// A file: URI for an absolute path, and a relative reference for any other.
std::string uriOf(std::string_view path);

/// Nothing unless it is a file: URI of this machine.
std::optional<std::string> pathOfUri(const std::string& uri);

}  // namespace rehome
