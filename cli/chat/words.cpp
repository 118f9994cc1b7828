#include "cli/chat/words.h"

#include <utility>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {

std::vector<TypedWord> splitLine(std::string_view line) {
  std::vector<TypedWord> words;
  bool inWord = false;
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool isSpace = c == ' ' || c == '\t';
    if (isSpace && quote == 0 && depth == 0) {
      const std::string_view next = line.substr(i + 1, line.find_first_of(" ?,.", i + 1) - i - 1);
      inWord = inWord && words.back().text.ends_with(')') && next == "const";
      if (!inWord) continue;
    }
    const bool startsWord = !std::exchange(inWord, true);
    if (startsWord) words.push_back({.offset = i});
    if (startsWord && contains(std::string_view("'\"`"), c)) {
      quote = c;
      words.back().isQuoted = true;
    } else if (c == quote) {
      quote = 0;
    } else {
      if (c == '(' || (c == ')' && depth > 0)) depth += c == '(' ? 1 : -1;
      words.back().text += c;
    }
  }
  return words;
}

Words numbersBetween(std::size_t first, std::size_t last) {
  constexpr std::size_t kLongestRange = 1000;
  Words numbers;
  for (std::size_t number = first; number <= last && last - first < kLongestRange; ++number)
    numbers.push_back(std::to_string(number));
  return numbers;
}

Words numbersIn(std::string_view word) {
  const auto numberOf = [](std::string_view digits) {
    // An id may be all digits too, but is longer than any place in a list.
    constexpr std::size_t kMostDigits = 5;
    if (digits.starts_with('#')) digits.remove_prefix(1);
    return digits.size() <= kMostDigits ? wholeNumber(digits) : std::nullopt;
  };
  const std::string dashed = replaceAll(replaceAll(word, "..", "-"), "\u2013", "-");
  Words numbers;
  for (const std::string_view part : split(dashed, ",")) {
    const auto ends = split(part, "-");
    const auto first = numberOf(ends.front());
    const auto last = numberOf(ends.back());
    if (ends.size() > 2 || !first || !last) return {};
    append(numbers, numbersBetween(*first, *last));
  }
  return numbers;
}

}  // namespace rehome
