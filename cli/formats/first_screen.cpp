#include "cli/formats/first_screen.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "support/collections.h"

namespace rehome {
namespace {

/// Moves are related if they lead from one class to another, and the others within a file.
std::tuple<std::string, std::string, std::string> relationOf(const Suggestion& one) {
  if (one.move) return {one.kind, one.host + one.file, one.targets.front().name};
  return {one.kind, one.file, ""};
}

}  // namespace

std::vector<ScreenEntry> firstScreenOf(std::span<const Suggestion> suggestions, std::size_t limit) {
  const bool allFit = limit == 0 || suggestions.size() <= limit;
  std::vector<ScreenEntry> entries;
  std::map<decltype(relationOf({})), std::size_t> entryOf;
  for (const Suggestion& one : suggestions) {
    const auto [known, isNew] = entryOf.try_emplace(relationOf(one), entries.size());
    if (allFit || isNew) {
      entries.push_back({&one});
    } else {
      entries[known->second].related.push_back(&one);
    }
  }
  if (allFit) return entries;

  std::set<std::string_view> kinds;
  std::set<const Suggestion*> leaders;
  for (const ScreenEntry& entry : entries) {
    if (kinds.insert(entry.best->kind).second) leaders.insert(entry.best);
  }
  std::ranges::stable_partition(entries,
                                [&](const ScreenEntry& one) { return leaders.contains(one.best); });
  keepFirst(entries, limit);
  std::ranges::sort(entries, {}, &ScreenEntry::best);
  return entries;
}

}  // namespace rehome
