#include "detect/duplicate_constant/literal_meaning.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <set>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

double valueOfNumber(std::string_view text) {
  const std::string digits = replaceAll(toLower(text), "'", "");
  if (digits.starts_with("0b")) return double(std::strtoull(digits.c_str() + 2, nullptr, 2));
  return std::strtod(digits.c_str(), nullptr);
}

Rarity rarityOfNumber(std::string_view text) {
  const double value = valueOfNumber(text);
  if (contains(std::initializer_list<double>{0, 1, 2, 0.5}, value)) return Rarity::Trivial;
  const bool isWhole = value == std::floor(value) && value < 1.8e19;
  const auto whole = isWhole ? std::uint64_t(value) : 0;
  const bool isMask = (isWhole && std::has_single_bit(whole + 1)) || value >= 1.8e19;
  std::string digits = toLower(text);
  const bool isHex = digits.starts_with("0x");
  digits = isHex ? digits.substr(2, digits.find_first_of("ul") - 2)
                 : digits.substr(0, digits.find_first_of("eful"));
  std::erase_if(digits, [](char c) { return c == '.' || c == '\''; });
  const std::size_t significant = digits.find_last_not_of('0') + 1 - digits.find_first_not_of('0');
  if ((isWhole && value <= 10) || (std::has_single_bit(whole) && whole <= 256) || isMask ||
      contains(std::initializer_list<double>{100, 0.1, 0.25}, value) ||
      (isHex && (significant <= 2 || std::set(digits.begin(), digits.end()).size() <= 2)))
    return Rarity::Common;
  if (contains(std::initializer_list<double>{3600, 86400}, value)) return Rarity::Unique;
  if (significant <= 2 || std::has_single_bit(whole) || (isWhole && value < 256))
    return Rarity::Plain;
  return significant == 3 ? Rarity::Distinctive : Rarity::Unique;
}

Rarity rarityOfText(std::string_view quoted) {
  const std::string_view text = quoted.substr(1, quoted.size() - 2);
  const auto letters =
      std::ranges::count_if(text, isIdentifierCharacter) - std::ranges::count(text, '\\');
  if (!quoted.starts_with('"') || letters < 3) return Rarity::Trivial;
  return wordsOf(text).size() > 1 && text.size() >= 8 ? Rarity::Distinctive : Rarity::Common;
}

Words wellKnownName(const LiteralSite& site) {
  const double value = valueOfNumber(site.text);
  if (std::abs(value - std::numbers::pi) < 2e-3) return {"pi"};
  if (site.text.size() == 4 && site.text.starts_with("06")) return {"file", "mode"};
  if (std::abs(value - 9.81) < 5e-3) return {"gravity"};
  if (value == 86400) return {"seconds", "per", "day"};
  if (value == 3600) return {"seconds", "per", "hour"};
  if (value == 1048576) return {"bytes", "per", "mebibyte"};
  return {};
}

/// The words of the name that most sites give, without marks of members and getters.
Words commonestName(const std::vector<const LiteralSite*>& sites, std::string Literal::* field) {
  std::map<Words, std::size_t> counts;
  for (const LiteralSite* site : sites) {
    Words words = wordsOf(site->literal.*field);
    std::erase_if(words, [](const std::string& word) {
      return word.size() == 1 || isOneOf(word, {"get", "set", "operator"});
    });
    if (words.size() > 3) words.erase(words.begin(), words.end() - 3);
    if (!words.empty()) ++counts[words];
  }
  const auto best =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  if (best == counts.end()) return {};
  Words common = best->first;
  std::erase_if(common, [&](const std::string& word) {
    return !allOf(counts, [&](const auto& other) { return contains(other.first, word); });
  });
  return common.empty() ? best->first : common;
}

Words joined(Words first, const Words& second) {
  for (const std::string& word : second) {
    if (!contains(first, word)) first.push_back(word);
  }
  return first;
}

std::string nounForOperand(std::string_view sign) {
  if (sign.starts_with('*')) return "factor";
  if (sign.starts_with('/')) return "divisor";
  return sign.starts_with('%') ? "modulus" : "offset";
}

std::vector<ConstantPhrase> phrasesForText(const LiteralSite& site, const Words& partner) {
  constexpr std::size_t kMostWords = 4;
  // What follows a heading such as "Internal error: " tells the message from others.
  const std::string text =
      replaceAll(replaceAll(replaceAll(site.text, "\\n", " "), "\\t", " "), " - ", ": ");
  const auto clauses = split(text, ": ");
  Words words = wordsOf(wordsOf(clauses.back()).size() > 1 ? clauses.back() : text);
  std::erase_if(words, [](const std::string& word) {
    return word.size() == 1 || isOneOf(word, {"the", "an", "is", "of", "to", "be", "for", "in",
                                              "http", "https", "www"});
  });
  const auto leadsOn = [](const std::string& word) {
    return isOneOf(word, {"by", "than", "with", "not", "does", "cannot", "this", "on", "at", "more",
                          "must", "non", "and", "or"});
  };
  std::size_t count = kMostWords;
  while (count < words.size() && leadsOn(words[count - 1])) ++count;
  // A message that loses words is garbled, and one that keeps a verb such as "has" reads badly.
  const bool isWhole = words.size() <= count && words.size() > 1 && clauses.size() == 1 &&
                       site.text.find_first_of("(;=0123456789") == std::string::npos &&
                       !anyOf(words, [](const std::string& word) {
                         return isOneOf(word, {"has", "have", "are", "was", "were", "should"});
                       });
  keepFirst(words, count);
  const bool isSentence = hasSubstring(trim(site.text.substr(1, site.text.size() - 2)), " ");
  const bool isNoun =
      !partner.empty() &&
      isOneOf(partner.back(), {"id", "key", "path", "type", "url", "tag", "prefix", "suffix"});
  std::string noun = isNoun ? partner.back() : "name";
  if (isSentence) noun = "message";
  return {{joined(words, {noun}), !isWhole}, {joined(words, {"text"}), !isWhole}};
}

}  // namespace

Rarity rarityOf(const Token& token) {
  if (token.kind == TokenKind::Number) return rarityOfNumber(token.text);
  const bool hasText = token.kind == TokenKind::Quoted && token.text.size() > 2;
  return hasText ? rarityOfText(token.text) : Rarity::Trivial;
}

std::vector<std::string> tellingWordsOf(std::string_view identifier) {
  Words words = wordsOf(identifier);
  std::erase_if(words, [](const std::string& word) {
    return word.size() < 3 ||
           isOneOf(word, {"get",   "set",    "max",     "min",      "num",    "value",  "val",
                          "size",  "count",  "len",     "length",   "result", "res",    "ret",
                          "buf",   "argv",   "shift",   "lshift",   "rshift", "sizeof", "offset",
                          "tmp",   "temp",   "default", "operator", "the",    "new",    "old",
                          "str",   "string", "std",     "int",      "data",   "push",   "back",
                          "index", "idx",    "pos",     "total",    "sum",    "main"});
  });
  for (std::string& word : words) {
    if (word.ends_with("ies")) word.replace(word.size() - 3, 3, "y");
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
    if (isOneOf(word, {"attempt", "try"})) word = "retry";
  }
  return words;
}

std::vector<ConstantPhrase> phrasesForConstant(const std::vector<const LiteralSite*>& sites) {
  const LiteralSite& first = *sites.front();
  const Words partner = commonestName(sites, &Literal::partner);
  const Words purpose = commonestName(sites, &Literal::purpose);
  if (first.literal.isString()) return phrasesForText(first, partner);
  const LiteralSite* const* compared = findIf(
      sites, [](const LiteralSite* one) { return one->literal.role == LiteralRole::Compared; });
  const bool isAmount = first.literal.role == LiteralRole::Operand && !purpose.empty();
  const Words noun = isAmount || (partner.empty() && first.literal.role != LiteralRole::Argument)
                         ? purpose
                         : partner;
  std::vector<ConstantPhrase> phrases{{wellKnownName(first), /*isGuess=*/false}};
  if (!noun.empty()) {
    const std::string& sign = compared != nullptr ? (*compared)->sign : first.sign;
    const bool isBound = contains(noun, "max") || contains(noun, "min");
    const bool isOrdered =
        anyOf(sites, [](const LiteralSite* one) { return one->sign.find_first_of("<>") == 0; });
    const bool areAlike = allOf(sites, [&](const LiteralSite* one) {
      return one->literal.role == first.literal.role && !one->words.empty() &&
             one->literal.partner == first.literal.partner;
    });
    if (compared != nullptr && !isBound && isOrdered) {
      phrases.push_back(sign == ">" ? ConstantPhrase{joined({"max"}, noun), !areAlike}
                                    : ConstantPhrase{joined(noun, {"limit"})});
    }
    if (first.literal.role == LiteralRole::Operand)
      phrases.push_back({joined(noun, {nounForOperand(sign)})});
    if (first.literal.role == LiteralRole::Assigned && !contains(noun, "size"))
      phrases.push_back({joined({"default"}, noun), !areAlike});
    if (noun.size() > 1)
      phrases.push_back({noun, !areAlike || first.literal.role != LiteralRole::Argument});
    phrases.push_back({joined(purpose, partner)});
    phrases.push_back({joined(noun, {"value"})});
  }
  std::erase_if(phrases, [](const ConstantPhrase& one) { return one.words.empty(); });
  return phrases;
}

std::vector<std::string> nameInComment(std::string_view comment) {
  constexpr std::size_t kMostWords = 4;
  Words words = wordsOf(comment);
  std::erase_if(words, [](const std::string& word) { return isOneOf(word, {"the", "a", "k"}); });
  const auto isProse = [](const std::string& word) {
    return isOneOf(word, {"is", "are", "we", "it", "if", "not", "no", "see", "todo", "fixme",
                          "nolint", "to", "for", "this", "use", "check", "skip", "and", "or"});
  };
  const bool isName = words.size() > 1 && words.size() <= kMostWords && !anyOf(words, isProse) &&
                      !anyOf(comment, isDigit) &&
                      comment.find_first_of("=(?!:") == std::string::npos;
  return isName ? words : Words();
}

}  // namespace rehome
