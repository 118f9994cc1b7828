// A byte order mark is the only sign of an encoding that rehome goes by. Text without one keeps its
// bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rehome {

/// "UTF-16" or "UTF-32" if the bytes start with the byte order mark of that encoding.
std::optional<std::string> wideEncodingOf(std::string_view bytes);

/// True if about every other byte is zero, as in UTF-16 without a byte order mark.
bool looksWide(std::string_view bytes);

/// The text without its byte order mark, converted to UTF-8 if the mark names another encoding.
/// Nothing if the bytes are not valid in that encoding.
std::optional<std::string> decodeText(std::string bytes);

}  // namespace rehome
