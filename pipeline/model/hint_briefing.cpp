#include "pipeline/model/hint_briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "pipeline/model/compact_source.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"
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

/// From the start of the line that holds its name.
std::string sourceOfFunction(const CatalogueFunction& function, const Sources& sources,
                             std::size_t tokens) {
  const SourceText& text = sources.text(function.file->path);
  const Span whole{text.lineStart(function.outline->offset),
                   text.tokenAt(function.outline->body.end).end()};
  return fitToTokens(withoutLayout(text.slice(whole)), tokens) + '\n';
}

/// Which members go and stay, and the code of those that go.
std::string sourceOfPart(const Hint& hint, const Index& index) {
  constexpr std::size_t kTokensOfMethod = 150;
  std::string source;
  for (const CatalogueClass* host : index.catalogue().classesNamed(hint.host)) {
    if (host->file->path != hint.smell.sites.front().file) continue;
    const auto goes = [&](const std::string& name) {
      return contains(hint.members, qualify(host->name, name));
    };
    std::vector<std::string> going;
    std::vector<std::string> staying;
    for (const MemberOutline& member : host->outline->members)
      (goes(member.name) ? going : staying).push_back(member.name);
    source +=
        fmt::format("// These go: {}\n// These stay: {}\n", join(going, ", "), join(staying, ", "));
    for (const CatalogueFunction* method : host->functions) {
      if (method->file->role == FileRole::Own && goes(method->outline->name))
        source += sourceOfFunction(*method, index.sources(), kTokensOfMethod);
    }
  }
  return source;
}

Briefing::Subject subjectOf(const Hint& hint) {
  if (!hint.members.empty()) return Briefing::Subject::NewClasses;
  return hint.targetNamespace ? Briefing::Subject::FreeFunctions : Briefing::Subject::Hints;
}

std::string sourceOfHint(const Hint& hint, const Index& index) {
  constexpr std::size_t kTokensOfFunction = 500;
  if (subjectOf(hint) == Briefing::Subject::NewClasses) return sourceOfPart(hint, index);
  const Region& site = hint.smell.sites.front();
  const CatalogueFunction* function = index.catalogue().functionAt(site.file, site.span.begin);
  return subjectOf(hint) == Briefing::Subject::FreeFunctions && function != nullptr
             ? sourceOfFunction(*function, index.sources(), kTokensOfFunction)
             : sourceOfSites(hint.smell, index.sources());
}

}  // namespace

Briefing briefHints(std::span<const Finding> findings, const std::vector<Hint>& hints,
                    const Index& index) {
  constexpr std::size_t kHintsInAReply = 6;
  const Hint& first = hints[findings.front().index];
  Briefing briefing{.subject = subjectOf(first),
                    .host = first.smell.sites.front().file,
                    .mostPicks = kHintsInAReply};
  for (const Finding& finding : findings) {
    const Hint& hint = hints[finding.index];
    briefing.candidates.push_back(
        {fmt::format("{}{}", kOfferedEdit, briefing.candidates.size() + 1),
         fmt::format("{} The edit: {}.", hint.reason, hint.action), sourceOfHint(hint, index)});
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
