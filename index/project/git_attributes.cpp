#include "index/project/git_attributes.h"

#include <span>

#include "support/collections.h"
#include "support/encoding.h"
#include "support/text.h"

namespace rehome {

/// The nearest folder's file decides, and in it the last line that matches.
std::optional<bool> GitAttributes::valueOf(std::string_view attribute, std::string_view file) {
  for (std::string_view folder = folderOf(file);; folder = folderOf(folder)) {
    const std::vector<Line>& lines = linesIn(folder);
    const std::string_view inside = file.substr(folder.empty() ? 0 : folder.size() + 1);
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (line->attribute == attribute && line->pattern.ignores(inside)) return line->value;
    }
    if (folder.empty()) return std::nullopt;
  }
}

const std::vector<GitAttributes::Line>& GitAttributes::linesIn(std::string_view folder) {
  if (const auto* known = lookUp(byFolder_, folder)) return *known;
  std::vector<Line>& lines = byFolder_[std::string(folder)];
  const std::string text =
      decodeText(tryReadFile(root_ / folder / ".gitattributes").value_or("")).value_or("");
  for (const std::string_view line : split(text, "\n")) {
    const std::vector<std::string> words = shellWords(trim(line));
    if (words.empty() || words.front().starts_with('#')) continue;
    for (std::string_view word : std::span(words).subspan(1)) {
      std::optional<bool> value = !word.starts_with('-') && !word.ends_with("=false");
      if (word.starts_with('!')) value.reset();
      if (word.starts_with('-') || word.starts_with('!')) word.remove_prefix(1);
      word = word.substr(0, word.find('='));
      if (isOneOf(word, {kVendoredAttribute, kGeneratedAttribute}))
        lines.push_back({IgnoreRules({words.front()}), std::string(word), value});
    }
  }
  return lines;
}

}  // namespace rehome
