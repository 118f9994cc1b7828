#include "pipeline/model/hint_review.h"

#include <fmt/core.h>

#include <map>

#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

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

void reviewBatch(const std::string& file, std::span<const std::size_t> batch,
                 const std::vector<Hint>& hints, Session& session,
                 std::vector<HintReview>& reviews) {
  const Sources& sources = session.index().sources();
  HintQuestion question{{file}};
  for (const std::size_t index : batch) {
    const Hint& hint = hints[index];
    question.hints.push_back(
        {fmt::format("edit_{}", question.hints.size() + 1),
         fmt::format("{} The edit: {}.", hint.reason, hint.action),
         [&](std::size_t tokens) { return sourceOfSites(hint.smell, sources, tokens); }});
  }
  const auto opinion = session.advisor()->judge(question);
  if (!opinion) return;
  for (const std::size_t index : batch) reviews[index].shift = kShiftIfNotChosen;
  for (const Pick& pick : *opinion) {
    const Hint& hint = hints[batch[pick.offer]];
    HintReview& review = reviews[batch[pick.offer]] = {kShiftIfChosen, pick.reason};
    const std::string name = inStyle(
        wordsOf(styleOf(pick.name) == NameStyle::Prefixed ? pick.name.substr(1) : pick.name),
        styleOf(hint.smell.name));
    if (hint.isNameNew && isIdentifier(pick.name) && isIdentifier(name) &&
        name.size() <= kLongestProposedName && !pick.name.starts_with("edit_"))
      review.name = name;
  }
}

}  // namespace

std::vector<HintReview> reviewHints(const std::vector<Hint>& hints, Session& session) {
  constexpr std::size_t kHintsOffered = 6;
  std::map<std::string, std::vector<std::size_t>> byFile;
  for (std::size_t i = 0; i < hints.size(); ++i) {
    if (hints[i].obstacles.empty()) byFile[hints[i].smell.sites.front().file].push_back(i);
  }
  std::vector<HintReview> reviews(hints.size());
  for (const auto& [file, indices] : byFile) {
    for (std::size_t first = 0; first < indices.size(); first += kHintsOffered)
      reviewBatch(
          file, std::span(indices).subspan(first, std::min(kHintsOffered, indices.size() - first)),
          hints, session, reviews);
  }
  return reviews;
}

}  // namespace rehome
