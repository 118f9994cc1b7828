#include "cli/formats/text_output.h"

#include <fmt/core.h>

#include <algorithm>
#include "cli/formats/report.h"
#include "cli/formats/wording.h"
#include "pipeline/feedback.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kLabelWidth = 10;

std::string describeModel(const std::optional<LlmUsage>& llm) {
  if (!llm) return "Ranked without a language model (see --llm).";
  if (llm->failedScreenings > 0)
    return "Ranked without the language model, which failed its screening.";
  const std::size_t discarded = llm->unknownClasses + llm->infeasibleTargets + llm->invalidMethods;
  return fmt::format(
      "The language model gave {} ({} cached; {} tokens in, {} out){}{}.",
      counted(llm->answers, "usable answer"), llm->cachedReplies, llm->promptTokens,
      llm->replyTokens,
      discarded == 0 ? ""
                     : fmt::format("; discarded H1 {}, H2 {}, H3 {}", llm->unknownClasses,
                                   llm->infeasibleTargets, llm->invalidMethods),
      llm->unanswered == 0 ? ""
                           : fmt::format("; {} left open", counted(llm->unanswered, "question")));
}

std::string describeUnshown(const SuggestResult& result, const std::vector<ScreenEntry>& screen) {
  std::vector<std::string> counts;
  for (const std::string& kind : result.kinds) {
    const auto count = std::ranges::count(result.suggestions, kind, &Suggestion::kind) -
                       std::ranges::count_if(
                           screen, [&](const ScreenEntry& one) { return one.best->kind == kind; });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, kind));
  }
  return fmt::format("Not shown: {}. --limit 0 shows all.", join(counts, ", "));
}

std::string describeLeftOut(const std::vector<LeftOut>& parts) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> named;
  for (const LeftOut& part : std::span(parts).first(std::min(kMostNamed, parts.size()))) {
    named.push_back(fmt::format("{} ({}{})", printablePath(part.path),
                                part.files > 1 ? counted(part.files, "file") + ", " : "",
                                oneLine(part.reason)));
  }
  return fmt::format(
      "Left out: {}{}.", join(named, ", "),
      parts.size() > kMostNamed
          ? fmt::format(", and {} more that --format json lists", parts.size() - kMostNamed)
          : "");
}

}  // namespace

/// Relative to the working folder, so that an editor can follow it.
std::string TextOutput::place(const std::string& file, std::uint32_t line) const {
  if (file.empty()) return "rehome";
  const Path whole = sources_.root() / file;
  const bool isNear = !file.starts_with('/') && !wayToRoot(sources_.root()).starts_with("cd /");
  const std::string path =
      printablePath((isNear ? whole.lexically_relative(realPath(".")) : whole).native());
  return line == 0 ? path : fmt::format("{}:{}", path, line);
}

std::string TextOutput::nextCommand(const Suggestion& suggestion, std::size_t number) const {
  if (venue_ == Venue::Chat) {
    if (suggestion.apply == Applicability::Manual) return fmt::format("why {}", number);
    return fmt::format("apply {}{}", number, flagsToApply(suggestion));
  }
  return (suggestion.canBeApplied() ? wayToRoot(sources_.root()) : "") +
         commandFor(suggestion, place(suggestion.file, suggestion.line));
}

std::string TextOutput::quote(const std::string& file, std::uint32_t line) const {
  if (line == 0) return "";
  std::string text = oneLine(sources_.text(file).line(line));
  if (text.size() > width_ - kLabelWidth)
    text = text.substr(0, text.rfind(' ', width_ - kLabelWidth - 4)).substr(0, width_) + " ...";
  return numbered(line, text);
}

std::string TextOutput::numbered(std::uint32_t line, std::string_view text) const {
  return fmt::format("{} {}\n", paint_(Style::Dim, fmt::format("{:>7} |", line)),
                     paint_(Style::Plain, text));
}

std::string TextOutput::field(std::string_view label, std::string_view text) const {
  std::string result = paint_(Style::Dim, fmt::format("{:>{}}", label, kLabelWidth - 1));
  std::size_t column = kLabelWidth - 1;
  const std::string words = oneLine(text);
  for (const std::string_view word : split(words, " ")) {
    if (column > kLabelWidth && column + 1 + word.size() > width_ &&
        !isOneOf(label, {"next:", "also:"})) {
      column = kLabelWidth - 1;
      result += '\n' + std::string(column, ' ');
    }
    result.append(" ").append(word);
    column += 1 + word.size();
  }
  return result + '\n';
}

std::string TextOutput::heading(const Suggestion& suggestion, std::string_view verdict) const {
  std::string text =
      fmt::format("{} {}", paint_(Style::Bold, place(suggestion.file, suggestion.line) + ":"),
                  paint_(Style::Cyan, verdict));
  text += paint_(Style::Bold, suggestion.action.empty() ? suggestion.method : actionOf(suggestion));
  if (!suggestion.id.empty())
    text += paint_(Style::Dim, fmt::format(" [{:.2f}]", suggestion.confidence));
  return text + '\n' + quote(suggestion.file, suggestion.line);
}

std::string TextOutput::details(const Suggestion& suggestion, std::size_t mostObstacles) const {
  constexpr double kCloseRival = 0.5;
  std::string text;
  if (suggestion.trend) text += field("change:", describe(*suggestion.trend));
  if (suggestion.rating)
    text += field("rated:", fmt::format("{} of {}", *suggestion.rating, kBestRating));
  if (!suggestion.reason.empty()) text += field("why:", suggestion.reason);
  if (suggestion.locations.size() > 1)
    text += field("where:", listOfPlaces(suggestion,
                                         [&](const std::string& file) { return place(file, 0); }));
  if (!suggestion.modelReason.empty())
    text += field("model:", fmt::format("\"{}\"", suggestion.modelReason));
  if (suggestion.action.empty()) return text;
  for (const SuggestedTarget& rival :
       std::span(suggestion.targets).subspan(suggestion.targets.empty() ? 0 : 1)) {
    if (rival.score >= kCloseRival * suggestion.targets.front().score)
      text += field("or:", fmt::format("{} [{:.2f}]", rival.name, rival.score));
  }
  const std::string with = join(suggestion.with, ", ");
  if (!with.empty())
    text += field("with:", suggestion.move ? with : replaceAll(with, suggestion.host + "::", ""));
  text += field("how:", describeLabel(suggestion));
  for (const Refusal& obstacle : std::span(suggestion.obstacles)
                                     .first(std::min(mostObstacles, suggestion.obstacles.size()))) {
    text += field("but:", fmt::format("{}: {} [{}]", place(obstacle.file, obstacle.line),
                                      obstacle.cause(), obstacle.name()));
  }
  return text;
}

std::string TextOutput::describeRelated(const ScreenEntry& entry) const {
  const Suggestion& best = *entry.best;
  return fmt::format("{} more like it: rehome suggest {}{} --limit 0", entry.related.size(),
                     shellQuoted(place(best.file, 0)), best.move ? "" : " --kind " + best.kind);
}

std::string TextOutput::entries(const std::vector<ScreenEntry>& screen) const {
  std::string text;
  std::size_t number = 0;
  for (const ScreenEntry& entry : screen) {
    const Suggestion& suggestion = *entry.best;
    ++number;
    text += venue_ == Venue::Chat
                ? paint_(Style::Cyan, fmt::format("{}. ", number)) + heading(suggestion, "")
                : heading(suggestion, "suggestion: ");
    text += details(suggestion, 1) + field("next:", nextCommand(suggestion, number));
    if (!entry.related.empty()) text += field("also:", describeRelated(entry));
    text += '\n';
  }
  return text;
}

std::string TextOutput::render(const SuggestResult& result, std::size_t limit) const {
  const std::vector<ScreenEntry> screen = firstScreenOf(result.suggestions, limit);
  std::string text = entries(screen) + summaryOf(result) + '\n';
  if (screen.size() < result.suggestions.size()) text += describeUnshown(result, screen) + '\n';
  if (!result.leftOut.empty()) text += describeLeftOut(result.leftOut) + '\n';
  // A chat says in its greeting that there is no model.
  const bool isKnown = venue_ == Venue::Chat && !result.llm;
  return isKnown ? text : text + describeModel(result.llm) + '\n';
}

std::string TextOutput::renderChange(const SuggestResult& result) const {
  if (result.suggestions.empty()) return "";
  return fmt::format("{}{} To keep {}, mark it // NOLINT(rehome).\n",
                     entries(firstScreenOf(result.suggestions, 0)), changeSummaryOf(result),
                     seeksOnlyMoves(result) ? "a method" : "code as it is");
}

std::string TextOutput::render(const Suggestion& suggestion) const {
  return heading(suggestion, "suggestion: ") + details(suggestion, suggestion.obstacles.size());
}

std::string TextOutput::render(const Excerpt& excerpt) const {
  std::string text = paint_(Style::Bold, place(excerpt.file, excerpt.first) + ":") + '\n';
  for (std::uint32_t line = excerpt.first; line <= excerpt.last; ++line)
    text += numbered(line, sources_.text(excerpt.file).line(line));
  return text;
}

std::string TextOutput::render(const Explanation& explanation) const {
  const Suggestion& suggestion = explanation.suggestion;
  std::string text =
      heading(suggestion, explanation.whyNotSuggested ? "not suggested: " : "suggestion: ");
  if (explanation.whyNotSuggested) text += field("because:", *explanation.whyNotSuggested + ".");
  text += details(suggestion, 0);
  if (!explanation.contributions.empty())
    text += '\n' + field("signals:", "what each adds to the log-odds");
  for (const Contribution& contribution : explanation.contributions) {
    text += fmt::format("{} {}\n",
                        paint_(contribution.logOdds > 0 ? Style::Green : Style::Red,
                               fmt::format("{:>+9.2f}", contribution.logOdds)),
                        contribution.signal);
  }
  if (!suggestion.obstacles.empty()) return text + '\n' + render(suggestion.obstacles);
  if (suggestion.targets.empty()) return text;
  if (venue_ == Venue::Chat)
    return text + '\n' + field("next:", "move it to " + suggestion.targets.front().name);
  return text + '\n' +
         field("next:", fmt::format("rehome move {} --to {}",
                                    shellQuoted(place(suggestion.file, suggestion.line)),
                                    shellQuoted(suggestion.targets.front().name)));
}

std::string TextOutput::render(const Refusals& refusals) const {
  std::string text;
  for (const Refusal& refusal : refusals) {
    text += fmt::format(
        "{} {} {} {}\n{}", paint_(Style::Bold, place(refusal.file, refusal.line) + ":"),
        paint_(Style::Red, "refused:"), oneLine(refusal.cause()),
        paint_(Style::Dim, fmt::format("[{}]", refusal.name())), quote(refusal.file, refusal.line));
    const bool remedyFollows =
        &refusal != &refusals.back() && (&refusal)[1].remedy() == refusal.remedy();
    if (!remedyFollows) text += field("remedy:", refusal.remedy());
  }
  return text;
}

std::string wayToRoot(const Path& root) {
  return root == findRootFor(".")
             ? ""
             : fmt::format("cd {} && ", shellQuoted(relativeIfUnder(root, realPath("."))));
}

std::string renderText(const Review& review) {
  std::string text = review.instructions;
  for (const ReviewPage& page : review.pages) text += '\n' + page.text;
  return text;
}

std::string renderText(const IndexSummary& summary) {
  std::string text = fmt::format("Indexed {} with {}. Parsed {} of {}",
                                 counted(summary.files, "file"), counted(summary.classes, "class"),
                                 summary.parsed, counted(summary.units, "unit"));
  if (summary.merged > 0) text += fmt::format(", and merged {}", summary.merged);
  if (!summary.output.empty()) text += ". Wrote " + printable(summary.output);
  return text + ".\n";
}

std::string renderText(const std::vector<Checkup>& checkups, const Painter& paint) {
  constexpr std::array kStyles{Style::Green, Style::Yellow, Style::Red};
  constexpr std::array kMarks{"ok  ", "warn", "FAIL"};
  std::string text;
  for (const Checkup& checkup : checkups) {
    const auto verdict = std::size_t(checkup.verdict);
    text += fmt::format("{} {:<9} {}\n", paint(kStyles.at(verdict), kMarks.at(verdict)),
                        checkup.topic, oneLine(checkup.finding));
  }
  return text;
}

}  // namespace rehome
