// Results in the manner of a compiler's diagnostics.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "pipeline/explain.h"
#include "pipeline/status.h"
#include "pipeline/suggest.h"

namespace rehome {

class TextOutput {
 public:
  TextOutput(Painter paint, const Sources& sources) : paint_(paint), sources_(sources) {}

  std::string render(const SuggestResult& result) const;
  std::string render(const Explanation& explanation) const;
  std::string render(const Refusals& refusals) const;

 private:
  std::string place(const std::string& file, std::uint32_t line) const;
  std::string nextCommand(const Suggestion& suggestion) const;
  std::string quote(const std::string& file, std::uint32_t line) const;
  std::string field(std::string_view label, std::string_view text) const;
  std::string heading(const Suggestion& suggestion, std::string_view verdict) const;
  std::string details(const Suggestion& suggestion, std::size_t mostObstacles) const;

  Painter paint_;
  const Sources& sources_;
};

/// What a command that names no path must start with to reach the project: often nothing.
std::string wayToRoot(const Path& root);

std::string renderText(const std::vector<Checkup>& checkups, const Painter& paint);

}  // namespace rehome
