#include <fmt/core.h>

#include "cli/formats/pull_picture.h"
#include "cli/formats/report.h"
#include "cli/formats/wording.h"
#include "pipeline/kinds/kinds.h"
#include "support/collections.h"
#include "support/html.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kStyles = R"(
h2 { overflow-wrap: anywhere; }
h3 { font-size: 1rem; margin: 1.5rem 0 0; }
p { margin: .4rem 0; }
pre { font: 85%/1.4 ui-monospace, monospace; overflow-x: auto; padding: .6rem;
  border: 1px solid var(--line); border-radius: 5px; }
summary { cursor: pointer; }
.faint, summary { color: var(--faint); }
.own { color: var(--accent); }
.move { color: var(--warm); }
ins, del { text-decoration: none; }
ins { background: #2a83; }
del { background: #d443; }
)";

constexpr std::string_view kLegend =
    R"(<p class="faint">Each picture has a class on the left, those of its methods that use other
classes in the middle, and these neighbours on the right. A line is as wide as the number of members
used: <b class="own">of its own class</b>, of a neighbour, or <b class="move">of the class that it
should move to</b>. A dashed line is a move that rests on callers or words alone.</p>
)";

std::string numberedLines(const FileLines& place, const Sources& sources) {
  constexpr std::uint32_t kMostLines = 60;
  const SourceText& text = sources.text(place.file);
  const std::uint32_t last = std::min(place.lines.last, place.lines.first + kMostLines - 1);
  std::string lines;
  for (std::uint32_t line = place.lines.first; line <= last; ++line)
    lines += fmt::format("{:>5}  {}\n", line, text.line(line));
  return last < place.lines.last ? lines + "  ...\n" : lines;
}

std::string definitionOf(const Suggestion& suggestion, const Sources& sources) {
  if (suggestion.locations.size() < 2)
    return numberedLines({suggestion.file, {suggestion.line, suggestion.lastLine}}, sources);
  std::string lines;
  for (const FileLines& place : suggestion.locations)
    lines += fmt::format("{}:\n{}", place.file, numberedLines(place, sources));
  return lines;
}

std::string markedUp(std::string_view diff) {
  std::string html;
  for (const std::string_view line : split(trim(diff), "\n")) {
    const bool isHeading =
        line.starts_with("--- a/") || line.starts_with("+++ b/") || line == "--- /dev/null";
    const char* tag = isHeading               ? "b"
                      : line.starts_with('+') ? "ins"
                      : line.starts_with('-') ? "del"
                                              : nullptr;
    html += tag != nullptr ? fmt::format("<{0}>{1}</{0}>\n", tag, escapeHtml(line))
                           : escapeHtml(line) + '\n';
  }
  return html;
}

std::string diffFor(const Suggestion& suggestion, const DraftDiffs& diffs) {
  const std::string* diff = lookUp(diffs.byId, suggestion.id);
  if (diff == nullptr) return "";
  return fmt::format("<details><summary>Diff, not yet verified</summary><pre>{}</pre></details>\n",
                     markedUp(*diff));
}

std::string entryFor(const Suggestion& suggestion, const SuggestionReport& report) {
  return fmt::format(
      R"(<h3>{}</h3>
<p class="faint"><code>{}:{}</code>, confidence {:.2f}</p>
<p>{}</p>
<p>Next: <code>{}</code></p>
<details><summary>Source</summary><pre>{}</pre></details>
{})",
      titleOf(suggestion,
              [](std::string_view name) { return "<code>" + escapeHtml(name) + "</code>"; }),
      escapeHtml(suggestion.file), suggestion.line, suggestion.confidence,
      escapeHtml(replaceAll(paragraphOn(suggestion), "`", "'")), escapeHtml(commandFor(suggestion)),
      escapeHtml(definitionOf(suggestion, report.sources)), diffFor(suggestion, report.diffs));
}

struct HostSection {
  const ClassPull* pull = nullptr;
  std::vector<const Suggestion*> suggestions;
};

/// In the order of their best suggestions.
std::vector<HostSection> sectionsOf(const SuggestResult& result) {
  std::vector<HostSection> sections;
  for (const ClassPull& pull : result.pulls) {
    HostSection section{&pull};
    for (const Suggestion& suggestion : result.suggestions) {
      if (suggestion.move && anyOf(pull.methods, [&](const MethodPull& method) {
            return method.signature == suggestion.signature && method.file == suggestion.file;
          })) {
        section.suggestions.push_back(&suggestion);
      }
    }
    sections.push_back(std::move(section));
  }
  const auto best = [](const HostSection& section) {
    return section.suggestions.empty() ? 0 : section.suggestions.front()->confidence;
  };
  std::stable_sort(sections.begin(), sections.end(),
                   [&](const auto& a, const auto& b) { return best(a) > best(b); });
  return sections;
}

}  // namespace

std::string renderHtml(const SuggestionReport& report) {
  const SuggestResult& result = report.result;
  const std::string title =
      (seeksOnlyMoves(result) ? "Misplaced methods in " : "Suggestions for ") +
      report.sources.root().filename().string();
  const std::string summary = result.coverage.wasGivenUp ? "The check did not finish."
                              : report.isOfChange        ? changeSummaryOf(result)
                                                         : summaryOf(result);
  std::string body = fmt::format("<h1>{}</h1>\n<p>{}</p>\n", escapeHtml(title), summary);
  for (const std::string& warning : report.warnings)
    body += fmt::format("<p class=\"move\">Warning: {}</p>\n", escapeHtml(warning));
  if (report.diffs.untried > 0) {
    body += fmt::format(
        "<p class=\"faint\">Left out the diffs of {}; <code>--diffs N</code> shows more.</p>\n",
        counted(report.diffs.untried, "suggestion"));
  }
  if (!result.pulls.empty()) body += kLegend;
  for (const HostSection& section : sectionsOf(result)) {
    body += fmt::format("<h2>{}</h2>\n{}", escapeHtml(section.pull->name),
                        drawPull(*section.pull, section.suggestions));
    if (section.suggestions.empty()) body += "<p>No move is suggested.</p>\n";
    for (const Suggestion* suggestion : section.suggestions) body += entryFor(*suggestion, report);
  }
  for (const SuggestionKind& kind : suggestionKinds()) {
    std::string entries;
    for (const Suggestion& suggestion : result.suggestions) {
      // Moves stand above, beside the pictures of their classes.
      if (suggestion.kind == kind.name && !suggestion.move) entries += entryFor(suggestion, report);
    }
    if (!entries.empty()) body += fmt::format("<h2>{}</h2>\n{}", escapeHtml(kind.summary), entries);
  }
  return htmlPage(title, body, std::string(kStyles).append(kPullStyles));
}

}  // namespace rehome
