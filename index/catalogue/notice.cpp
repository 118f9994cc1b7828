#include "index/catalogue/notice.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kLongestHolder = 60;
constexpr std::size_t kMostWordsBefore = 3;
constexpr std::size_t kTitle = 28;  // "GNU Lesser General Public License"

/// The family that the text names first. A licence's later paragraphs may speak of others.
std::string licenceIn(std::string_view text) {
  static constexpr auto kPhrases = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"general public licen", "GPL"},
      {"gpl", "GPL"},
      {"lgpl", "GPL"},
      {"agpl", "GPL"},
      {"apache", "Apache"},
      {"mit ", "MIT"},
      {"permission is hereby granted free of charge to any person obtaining", "MIT"},
      {"bsd", "BSD"},
      {"redistribution and use in source and binary forms", "BSD"},
      {"mozilla public", "MPL"},
      {"mpl ", "MPL"},
      {"boost software licen", "Boost"},
      {"bsl ", "Boost"},
      {"zlib licen", "zlib"},
      {"identifier zlib", "zlib"},
      {"this software is provided as is without any express or implied warranty", "zlib"},
      {"public domain", "public domain"},
      {"proprietary", "proprietary"},
      {"confidential", "proprietary"},
  });
  const std::string words = " " + join(wordsOf(text), " ") + " ";
  const auto placeOf = [&](const auto& phrase) {
    return words.find(" " + std::string(phrase.first));
  };
  const auto first = std::ranges::min(kPhrases, {}, placeOf);
  return placeOf(first) == std::string::npos ? "" : std::string(first.second);
}

/// Empty for a line of a licence's prose, such as "the above copyright notice".
std::string holderIn(std::string_view line) {
  const std::string lower = toLower(line);
  const std::size_t start = std::min({lower.find("copyright"), lower.find("©"), lower.find("(c)")});
  if (start == std::string::npos) return "";
  const std::string_view before = line.substr(0, start);
  // A notice may follow a name, as in "Zip 1.2 Copyright", but not a sentence or a quotation mark.
  if (wordsOf(before).size() > kMostWordsBefore || contains(before, '"')) return "";
  const bool hasYear = hasSubstring(line, "19") || hasSubstring(line, "20");
  const bool opensLine = wordsOf(before).empty() && line.substr(start).starts_with("Copyright");
  if (!hasYear && !opensLine && !before.ends_with("SPDX-File")) return "";

  std::vector<std::string_view> names;
  const std::size_t end = std::min({lower.find("all rights", start), lower.find('<', start)});
  for (const std::string_view word : split(line.substr(start, end - start), " ")) {
    const std::vector<std::string> parts = wordsOf(word);
    const bool isFiller = parts.empty() || isDigit(word.front()) || word.starts_with("©") ||
                          isOneOf(parts.front(), {"copyright", "c", "by", "present"});
    if (!word.empty() && !(isFiller && (names.empty() || parts.empty()))) names.push_back(word);
  }
  std::string holder = oneLine(join(names, " ").substr(0, kLongestHolder));
  while (holder.ends_with('.') || holder.ends_with(',')) holder.pop_back();
  const bool isProse = holder.starts_with("notice") || toLower(holder).starts_with("holder");
  // The Foundation holds the copyright of the GPL's text, not of the code under it.
  const bool ownsOnlyTheLicence = hasSubstring(holder, "Free Software Foundation");
  return isProse || ownsOnlyTheLicence || tellingWordsOfHolder(holder).empty() ? "" : holder;
}

}  // namespace

Notice noticeIn(std::string_view text) {
  Notice notice;
  for (const std::string_view line : split(text, "\n")) {
    if (std::string holder = holderIn(line); !holder.empty())
      notice.holders.push_back(std::move(holder));
  }
  // A comment may speak of Apache or BSD without being a licence.
  const std::string words = join(wordsOf(text), " ");
  const bool statesTerms = anyOf(
      std::array{"spdx license", "licensed under", "permission is", "redistribut", "this file is",
                 "this code is", "this software is", "this library is", "terms and conditions"},
      [&](std::string_view phrase) { return hasSubstring(words, phrase); });
  if (!notice.holders.empty() || statesTerms || words.find("licen") < kTitle)
    notice.licence = licenceIn(text);
  return notice;
}

std::vector<std::string> tellingWordsOfHolder(std::string_view holder) {
  static const auto general = split(
      "the and its inc incorporated ltd limited llc gmbh corp corporation company authors author "
      "contributors developers team project others affiliates software systems technologies "
      "group university com org net www http https gmail yyyy year name owner lib "
      "organizationname",
      " ");
  std::vector<std::string> words = wordsOf(holder);
  std::erase_if(words,
                [](const std::string& word) { return word.size() < 3 || contains(general, word); });
  return words;
}

}  // namespace rehome
