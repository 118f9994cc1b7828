#include "prompts/prose.h"

#include <array>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kLongestProse = 300;
constexpr std::size_t kLongestSuffix = 3;

bool isCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool isSmall(char c) { return c >= 'a' && c <= 'z'; }

// Bytes beyond ASCII are mostly dashes and curly quotes here, not parts of identifiers.
bool isWordCharacter(char c) {
  return static_cast<unsigned char>(c) < 0x80 && isIdentifierCharacter(c);
}

struct Word {
  std::string_view before;
  std::string_view text;
  std::string_view after;
};

std::vector<Word> wordsIn(std::string_view line) {
  std::vector<Word> words;
  for (std::size_t start = 0, end = 0; start < line.size(); start = ++end) {
    while (end < line.size() && isWordCharacter(line[end])) ++end;
    if (end == start) continue;
    words.push_back({line.substr(0, start), line.substr(start, end - start), line.substr(end)});
  }
  return words;
}

bool isMarkedAsCode(const Word& word) {
  const bool inBackticks = std::count(word.before.begin(), word.before.end(), '`') % 2 == 1;
  const bool isCalled = word.after.starts_with('(') && !word.after.starts_with("(s)");
  // As in `a.zone`, but not in "e.g." or in the name of a header.
  const bool isMember = word.before.ends_with('.') && word.before.size() > 1 &&
                        isWordCharacter(word.before[word.before.size() - 2]) &&
                        word.text.size() > kLongestSuffix;
  return inBackticks || isCalled || isMember || word.before.ends_with("::") ||
         word.before.ends_with("->") || word.after.starts_with("::") ||
         word.after.starts_with("->");
}

/// Such as "API" and "URLs".
bool isAcronym(std::string_view word) {
  if (word.size() > 2 && word.ends_with('s')) word.remove_suffix(1);
  return !anyOf(word, isSmall);
}

bool isSpelledLikeCode(const Word& word) {
  if (hasSubstring(word.text, "_")) return true;
  if (isAcronym(word.text)) return false;
  if (anyOf(word.text.substr(1), isCapital)) return true;
  // A capital says nothing at the start of a sentence, or in the name of a design principle.
  const bool startsSentence = word.before.empty() || word.before.ends_with(". ") ||
                              word.before.ends_with(": ") || word.before.ends_with("? ");
  return isCapital(word.text.front()) && !startsSentence &&
         !isOneOf(word.text, {"Feature", "Envy", "Single", "Responsibility", "Principle", "Law",
                              "Demeter", "Move", "Method"});
}

std::string shortened(std::string line) {
  if (line.size() <= kLongestProse) return line;
  line.resize(std::min(line.rfind(' ', kLongestProse), kLongestProse));
  return validUtf8(line) + " ...";
}

}  // namespace

bool isGrounded(std::string_view line, const KnownNames& known,
                const std::vector<std::string>& suspects) {
  const auto isInvented = [&](const Word& word) {
    const bool isCode =
        isMarkedAsCode(word) || isSpelledLikeCode(word) || contains(suspects, word.text);
    return isCode && isIdentifier(word.text) && word.text != "std" &&
           !known.isIdentifier(word.text) && !known.isClass(word.text);
  };
  const auto isThere = [&](const char* link) { return hasSubstring(line, link); };
  return !anyOf(std::array{"://", "www.", "](/"}, isThere) && !anyOf(wordsIn(line), isInvented);
}

std::string checkedProse(std::string_view prose, const KnownNames& known,
                         const std::vector<std::string>& suspects) {
  const std::string line = shortened(oneLine(prose));
  return isGrounded(line, known, suspects) ? line : "";
}

}  // namespace rehome
