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

std::string readJsonFile(const Path& path) {
  std::string text = readTextFile(path, kLargestJsonMebibytes);
  const std::string_view shallow = withoutDeepNesting(text);
  if (shallow.size() == text.size()) return text;
  throw Error(fmt::format("{}:{}: it nests more than {} deep", path.string(),
                          lineNumberAt(text, shallow.size()), kDeepestJson),
              "Check that it is the right file.");
}

}  // namespace rehome
