#include "support/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include "support/text.h"

namespace rehome {

std::optional<std::string> wideEncodingOf(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  return std::nullopt;
}

bool looksWide(std::string_view bytes) {
  return std::size_t(std::ranges::count(bytes, '\0')) > bytes.size() / 4;
}

std::optional<std::string> decodeText(std::string bytes) {
  const auto encoding = wideEncodingOf(bytes);
  if (!encoding) return std::string(withoutByteOrderMark(bytes));
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t inLeft = bytes.size();
  std::size_t outLeft = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding->c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "cannot convert from " + *encoding);
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  if (inLeft != 0) return std::nullopt;
  text.resize(text.size() - outLeft);
  return text;
}

}  // namespace rehome
