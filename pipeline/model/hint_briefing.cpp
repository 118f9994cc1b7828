#include "pipeline/model/hint_briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "pipeline/model/compact_source.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

constexpr std::string_view kOfferedEdit = "edit_";

/// Each site with a few lines around it.
std::string sourceOfSites(const Smell& smell, const Sources& sources) {
  constexpr std::size_t kTokens = 1200;
  constexpr std::size_t kMostSites = 3;
  constexpr std::uint32_t kLinesAround = 2;
  constexpr std::uint32_t kLinesOfClass = 30;
  const auto sites = std::span(smell.sites).first(std::min(kMostSites, smell.sites.size()));
  std::string source;
  for (const auto& [file, span] : sites) {
    const SourceText& text = sources.text(file);
    const bool isClass = isOneOf(text.tokenBefore(span.begin).text, {"class", "struct"});
    const std::uint32_t last = std::min(
        text.lineCount(), text.lineOf(span.end) + (isClass ? kLinesOfClass : kLinesAround));
    const std::uint32_t begin = text.lineOf(span.begin);
    const std::uint32_t end = text.lineOf(span.end);
    std::string lines = fmt::format("// {}\n", file);
    for (std::uint32_t line = std::max(begin, kLinesAround + 1) - kLinesAround; line <= last;
         ++line) {
      if (line == begin && end > begin) lines += "// The edit begins here.\n";
      lines.append(text.line(line)).append("\n");
      if (line == end && end > begin) lines += "// The edit ends here.\n";
    }
    source.append(fitToTokens(withoutLayout(lines), kTokens / sites.size())).append("\n\n");
  }
  return source;
}

}  // namespace

Briefing briefHints(std::span<const Finding> findings, const std::vector<Hint>& hints,
                    const Sources& sources) {
  constexpr std::size_t kHintsInAReply = 6;
  Briefing briefing{.subject = Briefing::Subject::Hints,
                    .host = hints[findings.front().index].smell.sites.front().file,
                    .mostPicks = kHintsInAReply};
  for (const Finding& finding : findings) {
    const Hint& hint = hints[finding.index];
    briefing.candidates.push_back(
        {fmt::format("{}{}", kOfferedEdit, briefing.candidates.size() + 1),
         fmt::format("{} The edit: {}.", hint.reason, hint.action),
         sourceOfSites(hint.smell, sources)});
  }
  return briefing;
}

std::string nameForHint(const Pick& pick, const Hint& hint) {
  if (!hint.isNameNew || !isIdentifier(pick.name) || pick.name.starts_with(kOfferedEdit)) return "";
  const std::string name =
      inStyle(wordsOf(styleOf(pick.name) == NameStyle::Prefixed ? pick.name.substr(1) : pick.name),
              styleOf(hint.smell.name));
  return isIdentifier(name) && name.size() <= kLongestProposedName ? name : "";
}

}  // namespace rehome
