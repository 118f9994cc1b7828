#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "static_checks/extract/extract.h"

namespace rehome {

/// True for a lower-case word with which functions' names often begin.
bool isVerb(std::string_view word);

/// The words as one identifier, in the style of the functions around the fragment.
std::string inStyleOf(const Fragment& fragment, const std::vector<std::string>& words,
                      const Evidence& evidence);

/// True for an identifier that the fragment's file does not hold, and that clashes with nothing.
bool isFreeName(const std::string& name, const Fragment& fragment, const Evidence& evidence);

struct ProposedName {
  std::string text;
  bool isGuess = false;  ///< It is pieced together from words that the statements happen to use.
};

/// From the comment above the fragment or from what it yields, else a guess. The name is free
/// there, and is none of `taken`.
ProposedName proposeName(const Extraction& extraction, const std::set<std::string>& taken,
                         const Evidence& evidence);

}  // namespace rehome
