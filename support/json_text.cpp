#include "support/json_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr int kDeepestJson = 100;
constexpr std::size_t kLargestJsonMebibytes = 1024;

}  // namespace

std::string_view withoutDeepNesting(std::string_view text) {
  int depth = 0;
  bool inString = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (inString && c == '\\') ++i;
    inString = c == '"' ? !inString : inString && c != '\n';
    if (inString) continue;
    depth = std::max(0, depth + int(c == '[' || c == '{') - int(c == ']' || c == '}'));
    if (depth > kDeepestJson) return text.substr(0, i);
  }
  return text;
}

std::string withValidCharacters(std::string_view text) {
  constexpr std::size_t kEscape = 6;
  std::string valid = validUtf8(text);
  const auto isHalf = [&](std::size_t at, std::string_view secondDigits) {
    const std::string start = toLower(std::string_view(valid).substr(at, 4));
    return valid.size() >= at + kEscape && start.starts_with("\\ud") &&
           secondDigits.find(start.back()) != std::string_view::npos;
  };
  for (std::size_t at = valid.find('\\'); at != std::string::npos; at = valid.find('\\', at + 2)) {
    if (isHalf(at, "89ab") && isHalf(at + kEscape, "cdef")) {
      at += kEscape;
    } else if (isHalf(at, "89abcdef")) {
      valid.replace(at, kEscape, "\\ufffd");
    }
  }
  return valid;
}

std::string readJsonFile(const Path& path) {
  std::string text = readTextFile(path, kLargestJsonMebibytes);
  const std::string_view shallow = withoutDeepNesting(text);
  if (shallow.size() == text.size()) return text;
  throw Error(fmt::format("{}:{}: it nests more than {} deep", path.string(),
                          lineNumberAt(text, shallow.size()), kDeepestJson),
              "Check that it is the right file.");
}

}  // namespace rehome
