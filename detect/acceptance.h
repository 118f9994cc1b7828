// The chance that a maintainer accepts an extraction or a hint: a weighted sum of its signals, read
// as log-odds. Moves have a model of their own, in move/model.h.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace rehome {

struct NamedSignal {
  template <class Number>
  NamedSignal(std::string_view name, Number number) : key(name), value(double(number)) {}

  std::string_view key;  ///< Of a string that lasts, such as a literal.
  double value;
};

using NamedSignals = std::vector<NamedSignal>;

/// From 0 for files of a few dozen lines to 1 for larger ones. The verdicts come from grown files
/// with habits of their own, and say nothing of tiny ones.
double growthOf(std::size_t bytes);

/// With the weights that scripts/fit_acceptance.py wrote. The first signal is the kind's rule of
/// thumb, which stands as it is if the files concerned are tiny or the kind has no weights.
double acceptanceOf(std::string_view kind, const NamedSignals& signals, std::size_t bytes);

}  // namespace rehome
