#include "cli/formats/wording.h"

#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The end of a summary's sentence, so that the verdict is never read without it.
std::string endingFor(const Coverage& coverage) {
  return coverage.gaps.empty() ? "." : fmt::format(", with only {}.", coverage.description());
}

}  // namespace

std::string describeLabel(const Suggestion& suggestion) {
  const std::string& outcome = suggestion.outcome;
  switch (suggestion.apply) {
    case Applicability::Automatic:
      return fmt::format("Automatic{}: {}.",
                         suggestion.needsName ? ", once you give it a name" : "", outcome);
    case Applicability::NeedsWidening: return fmt::format("Needs wider access: {}.", outcome);
    case Applicability::Manual: return "By hand, because of what follows.";
    case Applicability::Unchecked:
      return fmt::format("Its callers are not parsed yet; {}.", outcome);
  }
  return "";
}

std::string_view describe(Trend trend) {
  return trend == Trend::Worsened ? "This change makes it worse." : "This change introduces it.";
}

std::string commandFor(const Suggestion& suggestion, const std::string& place) {
  // Both list every obstacle with its remedy, but explain knows only moves.
  // It asks no model either, so it must be told the class that one chose.
  if (!suggestion.canBeApplied() && suggestion.move && suggestion.modelAccept) {
    return fmt::format("rehome explain {} --to {}", shellQuoted(place),
                       shellQuoted(suggestion.targets.front().name));
  }
  if (!suggestion.canBeApplied())
    return suggestion.move ? "rehome explain " + shellQuoted(place)
                           : fmt::format("rehome apply {} --diff", suggestion.id);
  return fmt::format("rehome apply {}{}", suggestion.id, flagsToApply(suggestion));
}

std::string flagsToApply(const Suggestion& suggestion) {
  return fmt::format("{}{}", suggestion.needsName ? " --name NAME" : "",
                     suggestion.apply == Applicability::NeedsWidening ? " --widen friend" : "");
}

std::string commandFor(const Suggestion& suggestion) {
  return commandFor(suggestion, fmt::format("{}:{}", suggestion.file, suggestion.line));
}

std::string actionOf(const Suggestion& suggestion) {
  return titleOf(suggestion).replace(0, 1, toLower(titleOf(suggestion).substr(0, 1)));
}

std::string titleOf(const Suggestion& suggestion,
                    const std::function<std::string(std::string_view)>& asCode) {
  const auto code = [&](std::string_view name) {
    return asCode ? asCode(name) : std::string(name);
  };
  std::string title;
  bool isCode = true;
  for (const std::string_view part : split(suggestion.action, "`"))
    title += (isCode = !isCode) ? code(part) : std::string(part);
  title[0] = char(std::toupper(static_cast<unsigned char>(title[0])));
  return title;
}

std::string listOfPlaces(const Suggestion& suggestion,
                         const std::function<std::string(const std::string&)>& spell) {
  std::vector<std::string> places;
  std::string_view last;
  for (const auto& [file, lines] : suggestion.locations) {
    const std::string numbers = lines.first == lines.last
                                    ? std::to_string(lines.first)
                                    : fmt::format("{}-{}", lines.first, lines.last);
    if (std::exchange(last, file) != file) {
      places.push_back(fmt::format("{}:{}", spell(file), numbers));
    } else if (places.back() != numbers && !places.back().ends_with(":" + numbers)) {
      places.push_back(numbers);
    }
  }
  return join(places, ", ");
}

std::string paragraphOn(const Suggestion& suggestion) {
  std::string text = suggestion.reason + " " + describeLabel(suggestion);
  if (!suggestion.with.empty()) text += fmt::format(" With it: {}.", join(suggestion.with, ", "));
  if (suggestion.locations.size() > 1)
    text += fmt::format(" Places: {}.", listOfPlaces(suggestion, std::identity()));
  if (suggestion.trend) text = fmt::format("{} {}", describe(*suggestion.trend), text);
  if (!suggestion.obstacles.empty()) {
    const Refusal& obstacle = suggestion.obstacles.front();
    text += fmt::format(" {}:{}: {}.", obstacle.file, obstacle.line, obstacle.cause());
  }
  if (!suggestion.modelReason.empty())
    text += fmt::format(" A language model says: \"{}\"", suggestion.modelReason);
  return oneLine(text);
}

bool seeksOnlyMoves(const SuggestResult& result) {
  return result.kinds.empty() || result.kinds == SuggestRequest().kinds;
}

std::string summaryOf(const SuggestResult& result) {
  const std::string verdict = !result.suggestions.empty()
                                  ? counted(result.suggestions.size(), "suggestion")
                              : seeksOnlyMoves(result) ? "Nothing looks misplaced"
                                                       : "Nothing to suggest";
  return fmt::format(
      "{} among {} and {}{}{}", verdict, counted(result.functions, "function"),
      counted(result.classes, "class"),
      result.dismissed == 0 ? "" : fmt::format(", leaving out {} dismissed", result.dismissed),
      endingFor(result.coverage));
}

std::string changeSummaryOf(const SuggestResult& result) {
  const std::string verdict =
      !result.suggestions.empty() ? fmt::format("rehome has {} for this change",
                                                counted(result.suggestions.size(), "suggestion"))
      : seeksOnlyMoves(result)    ? "Nothing in this change looks misplaced"
                                  : "rehome has nothing to suggest for this change";
  return verdict + endingFor(result.coverage);
}

}  // namespace rehome
