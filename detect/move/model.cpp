#include "detect/move/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace rehome {
namespace {

// The log-odds of a motive that is switched off: exp() of it is negligible, but not 0.
constexpr double kNever = -700;

struct FittedWeight {
  Motive motive;
  std::string_view key;
  double value;
};

}  // namespace

bool Weights::set(std::string_view key, double value) {
  if (key == "bias") bias = value;
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    if (keyOf(Signal(i)) != key) continue;
    ofSignals[i] = value;
    return true;
  }
  return key == "bias";
}

double Weights::logOdds(const Signals& signals) const {
  return std::inner_product(ofSignals.begin(), ofSignals.end(), signals.values.begin(), bias);
}

const Model& Model::builtin() {
  static const Model fitted = [] {
    const std::initializer_list<FittedWeight> rows{
#include "detect/move/weights.inc"
    };
    Model model;
    for (const FittedWeight& row : rows) {
      std::optional<Weights>& weights = model[row.motive];
      if (!weights) weights.emplace();
      if (!weights->set(row.key, row.value)) throw std::logic_error("weights.inc is out of date");
    }
    return model;
  }();
  return fitted;
}

double Model::logOddsOf(Motive motive, const Signals& signals) const {
  const std::optional<Weights>& weights = (*this)[motive];
  return weights ? std::clamp(weights->logOdds(signals), kNever, -kNever) : kNever;
}

double Model::logOdds(const Signals& signals) const {
  double odds = 0;
  for (const Motive motive : kMotives) odds += std::exp(logOddsOf(motive, signals));
  return std::log(odds);
}

Motive Model::strongestMotive(const Signals& signals) const {
  return std::ranges::max(kMotives, {}, [&](Motive motive) { return logOddsOf(motive, signals); });
}

double Model::contribution(Signal signal, const Signals& signals) const {
  const std::optional<Weights>& weights = (*this)[strongestMotive(signals)];
  return weights ? (*weights)[signal] * signals[signal] : 0;
}

std::string_view keyOf(Motive motive) {
  constexpr std::array<std::string_view, kMotives.size()> kKeys{"envy", "stray", "topic"};
  return kKeys.at(std::size_t(motive));
}

double probabilityOf(double logOdds) { return 1 / (1 + std::exp(-logOdds)); }

}  // namespace rehome
