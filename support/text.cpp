#include "support/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <tuple>
#include <utility>

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

bool isSpace(char c) { return kWhiteSpace.find(c) != std::string_view::npos; }

std::string keepCodePoints(std::string_view text, bool (*keep)(utf8proc_int32_t)) {
  std::string kept;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         utf8proc_ssize_t(text.size()), &point);
    if (length <= 0) {
      kept += "\uFFFD";
    } else if (keep(point)) {
      kept += text.substr(0, length);
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return kept;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string toLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = char(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  return join(split(text, from), to);
}

bool hasSubstring(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string counted(std::size_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  return fmt::format("{} {}{}", count, noun, noun.ends_with('s') ? "es" : "s");
}

std::uint32_t lineNumberAt(std::string_view text, std::size_t offset) {
  return 1 + std::uint32_t(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string validUtf8(std::string_view text) {
  return keepCodePoints(text, [](utf8proc_int32_t) { return true; });
}

std::string printable(std::string_view text) {
  return keepCodePoints(text, [](utf8proc_int32_t point) {
    const auto category = utf8proc_category(point);
    return point == '\n' || point == '\t' ||
           (category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF);
  });
}

std::string printablePath(std::string_view path) {
  return printable(replaceAll(path, "\n", "\\n"));
}

std::uint32_t lineWithWord(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !isIdentifierCharacter(text[at - 1])) &&
        (end == text.size() || !isIdentifierCharacter(text[end])))
      return lineNumberAt(text, at);
  }
  return 0;
}

std::string oneLine(std::string_view text) {
  std::string line;
  for (const char c : replaceAll(printable(text), "\u00A0", " ")) {
    if (!isSpace(c)) {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return std::string(trim(line));
}

std::string shellQuoted(std::string_view word) {
  const bool plain = !word.empty() && allOf(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || contains(std::string_view("_-+=:,./@"), char(c));
  });
  return plain ? std::string(word) : fmt::format("'{}'", replaceAll(word, "'", R"('\'')"));
}

std::vector<std::string> shellWords(std::string_view command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool escapes = c == '\\' && quote != '\'' && i + 1 < command.size() &&
                         (quote == 0 || contains(std::string_view("\"\\$`"), command[i + 1]));
    if (escapes) {
      words.back() += command[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::vector<std::string> nearestMatches(std::string_view word,
                                        const std::vector<std::string>& candidates) {
  constexpr std::size_t kShown = 3;
  const std::string whole = toLower(word);
  const std::string_view last = lastName(whole);
  std::vector<std::tuple<std::size_t, std::size_t, std::string>> near;
  for (const std::string& candidate : candidates) {
    const std::string lower = toLower(candidate);
    const std::size_t slips = editDistance(last, lastName(lower));
    if (slips <= std::max<std::size_t>(2, last.size() / 3)) {
      near.emplace_back(slips, editDistance(whole, lower), candidate);
    }
  }
  sortUnique(near);
  keepFirst(near, kShown);
  std::vector<std::string> matches;
  matches.reserve(near.size());
  for (auto& [slips, wholeSlips, candidate] : near) matches.push_back(std::move(candidate));
  return matches;
}

}  // namespace rehome
