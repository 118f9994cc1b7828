#include "cli/text_output.h"

#include <fmt/core.h>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kWidth = 100;
constexpr std::size_t kLabelWidth = 10;

std::string describeRoute(const SuggestedTarget& target) {
  const std::string_view name = lastName(target.name);
  switch (target.route) {
    case RouteKind::Parameter: return fmt::format("the parameter `{}` becomes `this`", target.via);
    case RouteKind::Field: return fmt::format("the field `{}` becomes `this`", target.via);
    case RouteKind::Caller: return fmt::format("it becomes a private method of {}", name);
    case RouteKind::Static: return fmt::format("it becomes a static method of {}", name);
  }
  return "";
}

std::string describeLabel(const Suggestion& suggestion) {
  const std::string route = describeRoute(suggestion.targets.front());
  switch (suggestion.apply) {
    case Applicability::Automatic: return fmt::format("Automatic: {}.", route);
    case Applicability::NeedsWidening: return fmt::format("Needs wider access: {}.", route);
    case Applicability::Manual: return "By hand, because of what follows.";
    case Applicability::Unchecked: return fmt::format("Its callers are not parsed yet; {}.", route);
  }
  return "";
}

std::string describeModel(const std::optional<LlmUsage>& llm) {
  if (!llm) return "Ranked without a language model (see --llm).";
  const std::size_t discarded = llm->unknownClasses + llm->infeasibleTargets + llm->invalidMethods;
  return fmt::format("The language model gave {} ({} cached; {} tokens in, {} out){}.",
                     counted(llm->answers, "usable answer"), llm->cachedReplies, llm->promptTokens,
                     llm->replyTokens,
                     discarded == 0
                         ? ""
                         : fmt::format("; discarded H1 {}, H2 {}, H3 {}", llm->unknownClasses,
                                       llm->infeasibleTargets, llm->invalidMethods));
}

}  // namespace

/// Relative to the working folder, so that an editor can follow it.
std::string TextOutput::place(const std::string& file, std::uint32_t line) const {
  if (file.empty()) return "rehome";
  const Path whole = sources_.root() / file;
  const bool isNear = !file.starts_with('/') && !wayToRoot(sources_.root()).starts_with("cd /");
  const std::string path = isNear ? whole.lexically_relative(realPath(".")) : whole;
  return line == 0 ? path : fmt::format("{}:{}", path, line);
}

std::string TextOutput::nextCommand(const Suggestion& suggestion) const {
  if (suggestion.apply == Applicability::Manual || suggestion.apply == Applicability::Unchecked) {
    return "rehome explain " + shellQuoted(place(suggestion.file, suggestion.line));
  }
  return fmt::format("{}rehome apply {}{}", wayToRoot(sources_.root()), suggestion.id,
                     suggestion.apply == Applicability::NeedsWidening ? " --widen friend" : "");
}

std::string TextOutput::quote(const std::string& file, std::uint32_t line) const {
  if (line == 0) return "";
  std::string text = oneLine(sources_.text(file).line(line));
  if (text.size() > kWidth - kLabelWidth)
    text = text.substr(0, text.rfind(' ', kWidth - kLabelWidth - 4)).substr(0, kWidth) + " ...";
  return fmt::format("{} {}\n", paint_(Style::Dim, fmt::format("{:>7} |", line)),
                     paint_(Style::Plain, text));
}

std::string TextOutput::field(std::string_view label, std::string_view text) const {
  std::string result = paint_(Style::Dim, fmt::format("{:>{}}", label, kLabelWidth - 1));
  std::size_t column = kLabelWidth - 1;
  const std::string words = oneLine(text);
  for (const std::string_view word : split(words, " ")) {
    if (column > kLabelWidth && column + 1 + word.size() > kWidth && label != "next:") {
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
      fmt::format("{} {} ", paint_(Style::Bold, place(suggestion.file, suggestion.line) + ":"),
                  paint_(Style::Cyan, verdict));
  text += paint_(Style::Bold, suggestion.targets.empty()
                                  ? suggestion.method
                                  : fmt::format("move {} to {}", suggestion.method,
                                                suggestion.targets.front().name));
  if (!suggestion.id.empty())
    text += paint_(Style::Dim, fmt::format(" [{:.2f}]", suggestion.confidence));
  return text + '\n' + quote(suggestion.file, suggestion.line);
}

std::string TextOutput::details(const Suggestion& suggestion, std::size_t mostObstacles) const {
  constexpr double kCloseRival = 0.5;
  std::string text;
  if (!suggestion.reason.empty()) text += field("why:", suggestion.reason);
  if (!suggestion.modelReason.empty())
    text += field("model:", fmt::format("\"{}\"", suggestion.modelReason));
  if (suggestion.targets.empty()) return text;
  for (const SuggestedTarget& rival : std::span(suggestion.targets).subspan(1)) {
    if (rival.score >= kCloseRival * suggestion.targets.front().score)
      text += field("or:", fmt::format("{} [{:.2f}]", rival.name, rival.score));
  }
  text += field("how:", describeLabel(suggestion));
  for (const Refusal& obstacle : std::span(suggestion.obstacles)
                                     .first(std::min(mostObstacles, suggestion.obstacles.size()))) {
    text += field("but:", fmt::format("{}: {} [{}]", place(obstacle.file, obstacle.line),
                                      obstacle.cause(), obstacle.name()));
  }
  return text;
}

std::string TextOutput::render(const SuggestResult& result) const {
  std::string text;
  for (const Suggestion& suggestion : result.suggestions) {
    text += heading(suggestion, "suggestion:") + details(suggestion, 1) +
            field("next:", nextCommand(suggestion)) + '\n';
  }
  const std::string found = result.suggestions.empty()
                                ? "Nothing looks misplaced"
                                : counted(result.suggestions.size(), "suggestion");
  return fmt::format("{}{} among {} and {}.\n{}\n", text, found,
                     counted(result.functions, "function"), counted(result.classes, "class"),
                     describeModel(result.llm));
}

std::string TextOutput::render(const Explanation& explanation) const {
  const Suggestion& suggestion = explanation.suggestion;
  std::string text =
      heading(suggestion, explanation.whyNotSuggested ? "not suggested:" : "suggestion:");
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
    const bool remedyFollows = &refusal != &refusals.back() && (&refusal)[1].code == refusal.code;
    if (!remedyFollows) text += field("remedy:", refusal.remedy());
  }
  return text;
}

std::string wayToRoot(const Path& root) {
  return root == findRootFor(".")
             ? ""
             : fmt::format("cd {} && ", shellQuoted(relativeIfUnder(root, realPath("."))));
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
