#include "cli/formats/report.h"

#include <fmt/core.h>

#include <array>

#include "cli/formats/text_output.h"
#include "cli/formats/wording.h"
#include "support/git/git_checkout.h"
#include "support/html.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string annotationText(std::string_view text) {
  return replaceAll(replaceAll(printable(text), "%", "%25"), "\n", "%0A");
}

std::string annotationProperty(std::string_view text) {
  return replaceAll(replaceAll(annotationText(text), ":", "%3A"), ",", "%2C");
}

std::string renderAnnotations(const SuggestionReport& report) {
  std::string text;
  for (const Suggestion& suggestion : report.result.suggestions) {
    // The log shows only the message, so it repeats the title.
    const std::string message = fmt::format("{}. {}\nNext: {}", titleOf(suggestion),
                                            paragraphOn(suggestion), commandFor(suggestion));
    text += fmt::format(
        "::notice file={},line={}{},title={}::{}\n",
        annotationProperty(report.trackedPath(suggestion.file)), suggestion.line,
        suggestion.locations.empty() ? "" : fmt::format(",endLine={}", suggestion.lastLine),
        annotationProperty(titleOf(suggestion)), annotationText(message));
  }
  return text;
}

std::string codeSpan(std::string_view code) {
  std::string fence = "`";
  while (hasSubstring(code, fence)) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", oneLine(code));
}

/// A word joiner keeps an @ from notifying anybody.
std::string commentText(std::string_view text) {
  return replaceAll(escapeMarkdown(text), "@", "@&#8288;");
}

std::string renderMarkdown(const SuggestionReport& report) {
  const SuggestResult& result = report.result;
  if (report.isOfChange && result.suggestions.empty() && result.coverage.gaps.empty()) return "";
  std::string text =
      fmt::format("**{}**\n", report.isOfChange ? changeSummaryOf(result) : summaryOf(result));
  for (const Suggestion& suggestion : result.suggestions) {
    text += fmt::format(
        "\n#### {}\n\n{}, confidence {:.2f}\n\n{}\n\nNext: {}\n", titleOf(suggestion, codeSpan),
        codeSpan(fmt::format("{}:{}", report.trackedPath(suggestion.file), suggestion.line)),
        suggestion.confidence, commentText(replaceAll(paragraphOn(suggestion), "`", "'")),
        codeSpan(commandFor(suggestion)));
  }
  return text;
}

struct Renderer {
  Format format;
  std::string (*render)(const SuggestionReport&);
};

/// Every format but text, which alone has colours.
constexpr std::array kRenderers{
    Renderer{Format::Json,
             [](const SuggestionReport& report) {
               return renderJson(report.result, report.warnings, report.showsSignals);
             }},
    Renderer{Format::Sarif, renderSarif},
    Renderer{Format::Github, renderAnnotations},
    Renderer{Format::Markdown, renderMarkdown},
    Renderer{Format::Html, renderHtml},
};

}  // namespace

std::string SuggestionReport::trackedPath(const std::string& file) const {
  const Path& root = sources.root();
  return relativeIfUnder(root / file, workTreeAround(root).value_or(root));
}

std::vector<Format> reportFormats() {
  std::vector<Format> formats{Format::Text};
  for (const Renderer& renderer : kRenderers) formats.push_back(renderer.format);
  return formats;
}

void noteUnshown(std::size_t suggestions, Format format, Console& console) {
  constexpr std::size_t kNoticesInAStep = 10;
  if (format != Format::Github || suggestions <= kNoticesInAStep) return;
  console.note(fmt::format("GitHub annotates the first {} suggestions. This log has {} more.",
                           kNoticesInAStep, suggestions - kNoticesInAStep));
}

std::string render(const SuggestionReport& report, Format format, const Painter& paint) {
  for (const Renderer& renderer : kRenderers) {
    if (renderer.format == format) return renderer.render(report);
  }
  const TextOutput text(paint, report.sources);
  return report.isOfChange ? text.renderChange(report.result)
                           : text.render(report.result, report.limit);
}

}  // namespace rehome
