#include "pipeline/model/compact_source.h"

#include <cstddef>
#include <vector>

#include "support/text.h"

namespace rehome {

std::string withoutLayout(std::string_view source) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(source, "\n")) {
    if (!trim(line).empty()) lines.push_back(trim(line));
  }
  return join(lines, "\n");
}

std::string gistOf(std::string_view comment) {
  constexpr std::size_t kMostBytes = 120;
  const std::string line = oneLine(comment);
  std::string gist;
  for (const std::string_view word : split(line, " ")) {
    if (word.find_first_not_of("/*!<=-") == std::string_view::npos || word == "@brief" ||
        word == "\\brief")
      continue;
    if (gist.size() + word.size() > kMostBytes) return gist + "...";
    gist.append(gist.empty() ? "" : " ").append(word);
    if (word.ends_with('.')) return gist;
  }
  return gist.empty() ? gist : gist + '.';
}

}  // namespace rehome
