#include "retrieval/summary.h"

#include <fmt/core.h>

#include <set>

#include "support/collections.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {

std::string summarise(const CatalogueClass& known, const std::vector<std::string>& relevant,
                      std::size_t tokens) {
  constexpr std::size_t kClosingTokens = 12;
  const ClassOutline& outline = *known.outline;
  std::string text;
  if (!outline.comment.empty()) text = fitToTokens(outline.comment, tokens / 4) + "\n";
  text += fmt::format("class {}{}{} {{\n", known.name, outline.bases.empty() ? "" : " : ",
                      join(outline.bases, ", "));

  std::vector<std::pair<int, std::size_t>> byPriority;
  for (std::size_t i = 0; i < outline.members.size(); ++i) {
    const MemberOutline& member = outline.members[i];
    if (i > 0 && member.declaration == outline.members[i - 1].declaration) continue;  // int x, y;
    const int methodRank = member.access == Access::Public ? 2 : 3;
    byPriority.emplace_back(contains(relevant, member.name) ? 0
                            : member.isMethod               ? methodRank
                                                            : 1,
                            i);
  }
  std::sort(byPriority.begin(), byPriority.end());
  const auto lineOf = [&](std::size_t i) {
    return fmt::format("  {};\n", outline.members[i].declaration);
  };
  std::set<std::size_t> kept;
  std::size_t used = estimateTokens(text) + kClosingTokens;
  for (const auto& [priority, i] : byPriority) {
    used += estimateTokens(lineOf(i));
    if (used > tokens) break;
    kept.insert(i);
  }
  for (const std::size_t i : kept) text += lineOf(i);
  if (kept.size() < byPriority.size())
    text += fmt::format("  // and {} more\n", byPriority.size() - kept.size());
  return fitToTokens(text + "};", tokens);
}

}  // namespace rehome
