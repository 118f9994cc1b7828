// Results in the manner of a compiler's diagnostics.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/formats/first_screen.h"
#include "pipeline/explain.h"
#include "pipeline/lookup/excerpt.h"
#include "pipeline/review.h"
#include "pipeline/status.h"
#include "pipeline/suggest.h"

namespace rehome {

/// It decides what the reader is told to type next.
enum class Venue : std::uint8_t { CommandLine, Chat };

class TextOutput {
 public:
  TextOutput(Painter paint, const Sources& sources, Venue venue = Venue::CommandLine)
      : paint_(paint), sources_(sources), venue_(venue) {}

  /// `limit` is that of firstScreenOf.
  std::string render(const SuggestResult& result, std::size_t limit = 0) const;
  /// Empty if there is no suggestion.
  std::string renderChange(const SuggestResult& result) const;
  std::string render(const Suggestion& suggestion) const;
  std::string render(const Excerpt& excerpt) const;
  std::string render(const Explanation& explanation) const;
  std::string render(const Refusals& refusals) const;

 private:
  std::string place(const std::string& file, std::uint32_t line) const;
  std::string entries(const std::vector<ScreenEntry>& screen) const;
  std::string describeRelated(const ScreenEntry& entry) const;
  std::string nextCommand(const Suggestion& suggestion, std::size_t number) const;
  std::string quote(const std::string& file, std::uint32_t line) const;
  std::string numbered(std::uint32_t line, std::string_view text) const;
  std::string field(std::string_view label, std::string_view text) const;
  std::string heading(const Suggestion& suggestion, std::string_view verdict) const;
  std::string details(const Suggestion& suggestion, std::size_t mostObstacles) const;

  Painter paint_;
  const Sources& sources_;
  Venue venue_;
  std::size_t width_ = terminalWidth();
};

/// What a command that names no path must start with to reach the project: often nothing.
std::string wayToRoot(const Path& root);

std::string renderText(const Review& review);
std::string renderText(const IndexSummary& summary);
std::string renderText(const std::vector<Checkup>& checkups, const Painter& paint);

}  // namespace rehome
