#include "pipeline/model/hint_questions.h"

#include <fmt/core.h>

#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

constexpr std::string_view kOfferedEdit = "edit_";

/// Each site with a few lines around it.
std::string sourceOfSites(const Smell& smell, const Sources& sources, std::size_t tokens) {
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
    std::string lines = fmt::format("// {}\n", file);
    for (std::uint32_t line = std::max(text.lineOf(span.begin), kLinesAround + 1) - kLinesAround;
         line <= last; ++line)
      lines.append(text.line(line)).append("\n");
    source.append(fitToTokens(lines, tokens / sites.size())).append("\n");
  }
  return source;
}

}  // namespace

std::optional<Opinion> askWhichHints(std::span<const Finding> findings,
                                     const std::vector<Hint>& hints, Session& session) {
  const Sources& sources = session.index().sources();
  HintQuestion question{{hints[findings.front().index].smell.sites.front().file}};
  for (const Finding& finding : findings) {
    const Hint& hint = hints[finding.index];
    question.hints.push_back(
        {fmt::format("{}{}", kOfferedEdit, question.hints.size() + 1),
         fmt::format("{} The edit: {}.", hint.reason, hint.action),
         [&](std::size_t tokens) { return sourceOfSites(hint.smell, sources, tokens); }});
  }
  return session.advisor()->rankHints(question);
}

std::string nameForHint(const Pick& pick, const Hint& hint) {
  if (!hint.isNameNew || !isIdentifier(pick.name) || pick.name.starts_with(kOfferedEdit)) return "";
  const std::string name =
      inStyle(wordsOf(styleOf(pick.name) == NameStyle::Prefixed ? pick.name.substr(1) : pick.name),
              styleOf(hint.smell.name));
  return isIdentifier(name) && name.size() <= kLongestProposedName ? name : "";
}

}  // namespace rehome
