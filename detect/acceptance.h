// The chance that a maintainer accepts an extraction or a hint: a weighted sum of its signals, read
// as log-odds. Moves have a model of their own, in move/model.h.
#pragma once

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

/// With the weights that scripts/fit_acceptance.py wrote. A signal without one counts for nothing.
double acceptanceOf(std::string_view kind, const NamedSignals& signals);

}  // namespace rehome
