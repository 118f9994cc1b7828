#include "cli/chat/plain/terms.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "index/project/project_files.h"
#include "pipeline/suggestion_id.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

/// Punctuation becomes a word of its own, ",", and contractions lose their second half.
std::vector<TypedWord> bareWords(std::string_view line) {
  std::vector<TypedWord> words;
  for (TypedWord word : splitLine(line)) {
    std::string& text = word.text;
    text = replaceAll(text, "\u2019", "'");
    const std::size_t size = text.size();
    while (!text.empty() && hasSubstring(",;:.?!", text.substr(text.size() - 1)) &&
           !isOneOf(text, {".", "..", "::"}) && !text.ends_with("operator!"))
      text.pop_back();
    const bool pauses = text.size() < size;
    if (toLower(text).ends_with("n't")) text = "not";
    for (const std::string_view ending : {"'s", "'d", "'ll", "'m", "'re", "'ve"}) {
      if (text.ends_with(ending)) text.resize(text.size() - ending.size());
    }
    // "apply4" lacks a space.
    const std::size_t digit = std::ranges::find_if(text, isDigit) - text.begin();
    if (digit > 2 && wholeNumber(text.substr(digit)) &&
        isVerb(meaningOf(text.substr(0, digit)).cue) && !word.isQuoted && words.empty()) {
      words.push_back({text.substr(0, digit), word.offset});
      words.push_back({text.substr(digit), word.offset + digit});
    } else if (!text.empty()) {
      words.push_back(word);
    }
    if (pauses) words.push_back({",", word.offset + size});
  }
  return words;
}

bool hasCapital(std::string_view text) {
  return anyOf(text, [](unsigned char c) { return std::isupper(c) != 0; });
}

bool looksLikeCode(const TypedWord& word) {
  const std::string& text = word.text;
  const bool isShouted = !anyOf(text, [](unsigned char c) { return std::islower(c) != 0; });
  return !text.starts_with('(') && (text.find_first_of("_:(/.") != std::string::npos ||
                                    (!isShouted && hasCapital(text.substr(1))));
}

class TermReader {
 public:
  TermReader(std::string_view line, const Context& context)
      : words_(bareWords(line)), context_(context) {}

  Terms read() && {
    while (next_ < words_.size()) {
      const TypedWord& word = words_[next_];
      terms_.push_back({.text = word.text, .offset = word.offset});
      Term& term = terms_.back();
      if (!readNumber(term) && !readPlace(term) && !(standsForName(word) && readName(term)) &&
          !readPhrase(term) && !readSpacedName(term) && !readInflected(term) && !readName(term) &&
          !readObstacle(term))
        guess(term);
      ++next_;
    }
    return std::move(terms_);
  }

 private:
  /// Whether a word of the vocabulary is meant as a name, if the project has that name.
  bool standsForName(const TypedWord& word) const {
    const auto isListed = [&](const ListedItem& item) {
      return lastName(item.method) == word.text;
    };
    const bool startsRemark = next_ + 1 < words_.size() && words_[next_ + 1].text == "is";
    if (word.isQuoted || looksLikeCode(word) || (startsRemark && anyOf(context_.list, isListed)))
      return true;
    if (next_ == 0 || word.text == "I" || terms_[terms_.size() - 2].cue == Pause) return false;
    if (hasCapital(word.text)) return true;
    // As in "why size" and "move check to Order", but not "show diff" or "apply it".
    const Cue before = cueBefore(terms_, terms_.size() - 1);
    const Cue own = meaningOf(word.text).cue;
    const std::string after = next_ + 1 < words_.size() ? words_[next_ + 1].text : ",";
    if (own >= Negation && own != Unknown) return false;
    if (before == To || before == In) return isOneOf(after, {",", "-"});
    return isVerb(before) && isOneOf(after, {",", "-", "to", "into"}) &&
           !isOneOf(word.text, {"diff", "tests", "dismissed", "suggestions"});
  }

  bool readNumber(Term& term) const {
    // "4/5" is a grade.
    const std::string& text = term.text;
    term.values = numbersIn(text.ends_with("/5") ? text.substr(0, text.size() - 2) : text);
    const bool isId = looksLikeId(text) && meaningOf(text).cue == Unknown &&
                      context_.lookUp(text).kind == Unknown;
    if (isId) term.values = {text};
    if (!term.values.empty()) term.cue = Number;
    return term.cue == Number;
  }

  /// FILE:FIRST-LAST, or FILE:LINE for the function there.
  bool readPlace(Term& term) const {
    const std::size_t colon = term.text.rfind(':');
    if (colon == std::string::npos || colon == 0) return false;
    const std::string lines = term.text.substr(colon + 1);
    if (lines.empty() || !isDigit(lines.front())) return false;
    const std::string file = term.text.substr(0, colon);
    const CodeName known = context_.lookUp(file);
    term.cue = hasSubstring(lines, "-") ? Lines : Function;
    term.values = {(known.kind == Path ? known.spelling : file) + ':' + lines};
    return true;
  }

  bool readName(Term& term) const {
    const CodeName known = context_.lookUp(term.text);
    if (known.kind == Unknown) return false;
    term.cue = known.kind;
    term.values = {known.spelling};
    term.isDoubtful =
        !words_[next_].isQuoted && !looksLikeCode(words_[next_]) && !hasCapital(term.text);
    if (known.kind != Function || !known.file.empty() || !isIdentifier(term.text)) return true;
    // Of several functions with this name, the one in the list or in the present class is meant.
    const auto isMeant = [&](const ListedItem& item) { return lastName(item.method) == term.text; };
    const CodeName member = context_.lookUp(qualify(context_.className, term.text));
    if (std::ranges::count_if(context_.list, isMeant) == 1) {
      const ListedItem* item = findIf(context_.list, isMeant);
      // Only its number tells it from its overloads.
      const bool isOverloaded = context_.lookUp(item->method).file.empty();
      term.values = {isOverloaded ? std::to_string(item - context_.list.data() + 1) : item->method};
    } else if (!member.file.empty()) {
      term.values = {member.spelling};
    }
    return true;
  }

  /// "The shipping cost", if the project has a function shippingCost or shipping_cost.
  bool readSpacedName(Term& term) {
    constexpr std::size_t kMostWords = 3;
    if (next_ == 0 || toLower(words_[next_ - 1].text) != "the") return false;
    for (std::size_t size = std::min(kMostWords, words_.size() - next_); size > 1; --size) {
      Words parts;
      for (const TypedWord& word : std::span(words_).subspan(next_, size))
        parts.push_back(toLower(word.text));
      for (const NameStyle style : {NameStyle::Camel, NameStyle::Pascal, NameStyle::Snake}) {
        const std::string name = inStyle(parts, style);
        if (!isIdentifier(name) || context_.lookUp(name).kind != Function) continue;
        term.text = name;
        next_ += size - 1;
        readName(term);
        term.isDoubtful = false;
        return true;
      }
    }
    return false;
  }

  /// In "what does may-be-null mean", the code stands for the suggestions that show it.
  bool readObstacle(Term& term) const {
    const std::string code = replaceAll(replaceAll(term.text, "[", ""), "]", "");
    for (std::size_t i = 0; i < context_.list.size(); ++i) {
      if (contains(context_.list[i].obstacles, code)) term.values.push_back(std::to_string(i + 1));
    }
    if (term.values.empty()) return false;
    term.cue = Number;
    term.isExact = false;
    return true;
  }

  bool readPhrase(Term& term) {
    for (std::size_t size = std::min(kLongestPhrase, words_.size() - next_); size > 0; --size) {
      Words parts;
      for (const TypedWord& word : std::span(words_).subspan(next_, size))
        parts.push_back(word.text);
      const std::string phrase = toLower(join(parts, " "));
      if (!take(meaningOf(phrase), term)) continue;
      term.text = phrase;
      next_ += size - 1;
      return true;
    }
    return false;
  }

  bool readInflected(Term& term) const {
    if (words_[next_].isQuoted || !take(meaningOfInflected(toLower(term.text)), term)) return false;
    // "Dismissing 2 was a mistake" is no order.
    term.isExact = !isVerb(term.cue) || term.cue == Extract;
    return true;
  }

  void guess(Term& term) const {
    term.values = {term.text};
    const std::string lower = toLower(term.text);
    if (!lower.empty() && isDigit(lower.front()) && hasSubstring(lower, "."))
      return;  // A score, such as 0.26.
    if (looksLikeCode(words_[next_]) || words_[next_].isQuoted) {
      const bool isPath =
          hasSubstring(lower, "/") || isCppSource(term.text) || hasHeaderSuffix(term.text);
      term.cue = isPath ? Path : Function;
      term.isExact = false;
      return;
    }

    // Many short words are one slip from a verb, so that is tried only where a verb is lacking.
    constexpr std::size_t kLongWord = 7;
    const bool lacksVerb = !anyOf(terms_, [](const Term& one) { return isVerb(one.cue); });
    const bool isLongEnough = lower.size() >= (terms_.size() == 1 ? 3 : lacksVerb ? 4 : kLongWord);
    const bool mayBeName = terms_.size() > 1 && hasCapital(term.text);
    if (isLongEnough && !mayBeName && take(meaningOfMistyped(lower), term)) term.isExact = false;
  }

  static bool take(const Meaning& meaning, Term& term) {
    if (meaning.cue == Unknown) return false;
    term.cue = meaning.cue;
    term.text = toLower(term.text);
    term.values = {std::string(meaning.value)};
    return true;
  }

  std::vector<TypedWord> words_;
  const Context& context_;
  std::size_t next_ = 0;
  Terms terms_;
};

}  // namespace

Terms termsOf(std::string_view line, const Context& context) {
  return TermReader(line, context).read();
}

Cue cueFrom(const Terms& terms, std::size_t index) {
  for (; index < terms.size(); ++index) {
    if (!isFiller(terms[index].cue)) return terms[index].cue;
  }
  return Pause;
}

Cue cueBefore(const Terms& terms, std::size_t index) {
  while (index-- > 0) {
    if (!isFiller(terms[index].cue)) return terms[index].cue;
  }
  return Pause;
}

}  // namespace rehome::plain
