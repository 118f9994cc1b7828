#include "support/ignore_rules.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kAnyFolders = "**";

/// A space after a backslash stays.
std::string_view withoutTrailingSpaces(std::string_view pattern) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == ' ') continue;
    if (pattern[i] == '\\') ++i;
    end = i + 1;
  }
  return pattern.substr(0, end);
}

bool matchesNames(std::span<const std::string> names, std::span<const std::string> parts) {
  if (names.empty() || parts.empty()) return names.empty() && parts.empty();
  if (parts.front() == kAnyFolders)
    return matchesNames(names, parts.subspan(1)) || matchesNames(names.subspan(1), parts);
  return fnmatch(parts.front().c_str(), names.front().c_str(), 0) == 0 &&
         matchesNames(names.subspan(1), parts.subspan(1));
}

}  // namespace

IgnoreRules::IgnoreRules(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    add(pattern);
    // In `src\*.cpp` the backslash may be an escape or Windows' separator, so both readings count.
    if (hasSubstring(pattern, "\\")) add(replaceAll(pattern, "\\", "/"));
  }
}

bool IgnoreRules::ignores(std::string_view file) const {
  const std::vector<std::string_view> path = split(file, "/");
  std::vector<std::string> names;
  // From the root down, because no `!` brings back a file whose folder is ignored.
  for (const std::string_view name : path) {
    names.emplace_back(name);
    if (ignoresEntry(names, /*isFolder=*/names.size() < path.size())) return true;
  }
  return false;
}

void IgnoreRules::add(std::string_view pattern) {
  pattern = withoutTrailingSpaces(pattern);
  if (pattern.starts_with('#')) return;
  Rule rule{.isNegated = pattern.starts_with('!'), .needsFolder = pattern.ends_with('/')};
  if (rule.isNegated) pattern.remove_prefix(1);
  if (rule.needsFolder) pattern.remove_suffix(1);
  // Only a slash at the start or in the middle ties a pattern to the root.
  if (!hasSubstring(pattern, "/")) rule.parts.emplace_back(kAnyFolders);
  if (pattern.starts_with("./")) pattern.remove_prefix(1);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  for (const std::string_view part : split(pattern, "/")) {
    const bool repeats = part == kAnyFolders && !rule.parts.empty() && rule.parts.back() == part;
    if (!repeats) rule.parts.emplace_back(part);
  }
  // `a/**` is what lies in the folder, and not the folder itself.
  if (rule.parts.back() == kAnyFolders) rule.parts.emplace_back("*");
  rules_.push_back(std::move(rule));
}

/// The last rule that matches decides.
bool IgnoreRules::ignoresEntry(std::span<const std::string> names, bool isFolder) const {
  const auto last = std::find_if(rules_.rbegin(), rules_.rend(), [&](const Rule& rule) {
    return (isFolder || !rule.needsFolder) && matchesNames(names, rule.parts);
  });
  return last != rules_.rend() && !last->isNegated;
}

}  // namespace rehome
