// How much a literal's value and its surroundings say about what it stands for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/body_facts.h"

namespace rehome {

/// How unlikely it is that two authors wrote the same value for different reasons.
enum class Rarity : std::uint8_t {
  Trivial,      ///< 0, 1, 2, 0.5, a character, a scrap of text.
  Common,       ///< 3, 16, 100, 255, a plain word.
  Plain,        ///< 30, 1000, 4096, 0.2.
  Distinctive,  ///< 1.19, 443, a phrase or a file's name.
  Unique,       ///< 86400, 0x9E3779B9.
};

Rarity rarityOf(const Token& token);

/// The words of an identifier that could tell one quantity from another.
std::vector<std::string> tellingWordsOf(std::string_view identifier);

/// A literal in a function, as it is remembered once its unit's facts are gone.
struct LiteralSite {
  std::string file;
  Literal literal;
  std::string text;
  Rarity rarity = Rarity::Trivial;
  std::string function;  ///< Qualified.
  std::string owner;     ///< The class, or else the file.
  std::string header;    ///< The file that declares the function.
  std::string sign;      ///< The operator beside it, as if the literal stood on the right.
  std::vector<std::string> words;
};

struct ConstantPhrase {
  std::vector<std::string> words;
  bool isGuess = true;  ///< It says where the value is used, which need not be what it means.
};

/// Names for the constant that would serve the sites, best first; none if the code gives no clue.
std::vector<ConstantPhrase> phrasesForConstant(const std::vector<const LiteralSite*>& sites);

/// The words of `// default port` or `/* SECONDS_PER_DAY */`; none for a sentence.
std::vector<std::string> nameInComment(std::string_view comment);

}  // namespace rehome
