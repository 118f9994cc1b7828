#include "index/catalogue/suppressions.h"

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool marks(std::string_view comment, std::string_view marker) {
  const std::size_t start = comment.find(marker);
  if (start == std::string_view::npos) return false;
  comment.remove_prefix(start + marker.size());
  return anyOf(split(comment.substr(0, comment.find(')')), ","), [](std::string_view check) {
    return isOneOf(trim(check), {"rehome", "rehome*", "rehome-*"});
  });
}

}  // namespace

std::vector<LineRange> suppressedLines(const SourceText& text) {
  std::vector<LineRange> ranges;
  std::uint32_t begun = 0;
  for (const Token& comment : text.comments()) {
    if (!hasSubstring(comment.text, "NOLINT")) continue;
    const std::uint32_t line = text.lineOf(comment.offset);
    const std::uint32_t next = text.lineOf(comment.end() - 1) + 1;
    if (marks(comment.text, "NOLINT(")) ranges.push_back({line, line});
    if (marks(comment.text, "NOLINTNEXTLINE(")) ranges.push_back({next, next});
    if (marks(comment.text, "NOLINTBEGIN(") && begun == 0) begun = line;
    if (marks(comment.text, "NOLINTEND(") && begun != 0) {
      ranges.push_back({begun, line});
      begun = 0;
    }
  }
  if (begun != 0) ranges.push_back({begun, text.lineCount()});
  return ranges;
}

}  // namespace rehome
