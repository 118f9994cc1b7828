#include "cli/formats/report.h"

#include <fmt/core.h>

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
  if (report.isOfChange && result.suggestions.empty()) return "";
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

}  // namespace

std::string SuggestionReport::trackedPath(const std::string& file) const {
  const Path& root = sources.root();
  return relativeIfUnder(root / file, workTreeAround(root).value_or(root));
}

std::vector<Format> reportFormats() {
  return {Format::Text,   Format::Json,     Format::Sarif,
          Format::Github, Format::Markdown, Format::Html};
}

std::string render(const SuggestionReport& report, Format format, const Painter& paint) {
  switch (format) {
    case Format::Json: return renderJson(report.result, report.warnings);
    case Format::Sarif: return renderSarif(report);
    case Format::Github: return renderAnnotations(report);
    case Format::Markdown: return renderMarkdown(report);
    case Format::Html: return renderHtml(report);
    case Format::Text: break;
  }
  const TextOutput text(paint, report.sources);
  return report.isOfChange ? text.renderChange(report.result) : text.render(report.result);
}

}  // namespace rehome
