#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

std::string_view trim(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string toLower(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
bool hasSubstring(std::string_view text, std::string_view part);

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

/// Nothing unless the text is digits alone, and few enough.
template <class Number = std::uint32_t>
std::optional<Number> wholeNumber(std::string_view text) {
  Number number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
  return whole ? std::optional(number) : std::nullopt;
}

/// "1 file", "2 files", "2 classes".
std::string counted(std::size_t count, std::string_view noun);

/// The number of the line, from 1, that holds the byte at the offset.
std::uint32_t lineNumberAt(std::string_view text, std::size_t offset);

/// Replaces each byte that is not UTF-8 with U+FFFD.
std::string validUtf8(std::string_view text);

/// Valid UTF-8 without control or text-direction characters, but for line feeds and tabs.
std::string printable(std::string_view text);

/// A path on one line: a line feed in it is shown as `\n`.
std::string printablePath(std::string_view path);

/// The number of the first line that has the whole word, or 0.
std::uint32_t lineWithWord(std::string_view text, std::string_view word);

/// Printable text on one line, with runs of white space folded.
std::string oneLine(std::string_view text);

/// One word of a POSIX shell command; quoted only where that is needed.
std::string shellQuoted(std::string_view word);

/// Splits a command as a POSIX shell would, without any expansion.
std::vector<std::string> shellWords(std::string_view command);

/// The candidates that are a few typing slips away from the word, nearest first.
std::vector<std::string> nearestMatches(std::string_view word,
                                        const std::vector<std::string>& candidates);

}  // namespace rehome
