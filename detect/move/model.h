// The score of a method and a target. Each motive for a move weighs the signals into log-odds of
// its own, and their odds add up.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "detect/move/signals.h"

namespace rehome {

enum class Motive : std::uint8_t {
  Envy,   ///< It works on the target's data more than on its own class's.
  Stray,  ///< It alone ties its class to the target.
  Topic,  ///< It is about what the target is about.
};

inline constexpr std::array kMotives{Motive::Envy, Motive::Stray, Motive::Topic};

struct Weights {
  double bias = 0;
  std::array<double, kSignalCount> ofSignals{};

  /// Sets "bias" or a signal's weight. False for any other key.
  bool set(std::string_view key, double value);
  double& operator[](Signal signal) { return ofSignals.at(std::size_t(signal)); }
  double operator[](Signal signal) const { return ofSignals.at(std::size_t(signal)); }
  double logOdds(const Signals& signals) const;
};

class Model {
 public:
  /// The one that scripts/fit_model.py wrote into weights.inc.
  static const Model& builtin();

  /// A motive without weights is switched off.
  std::optional<Weights>& operator[](Motive motive) { return motives_.at(std::size_t(motive)); }
  const std::optional<Weights>& operator[](Motive motive) const {
    return motives_.at(std::size_t(motive));
  }

  double logOdds(const Signals& signals) const;
  Motive strongestMotive(const Signals& signals) const;
  /// The signal's share in the strongest motive's log-odds.
  double contribution(Signal signal, const Signals& signals) const;

 private:
  double logOddsOf(Motive motive, const Signals& signals) const;

  std::array<std::optional<Weights>, kMotives.size()> motives_;
};

/// Its name in files.
std::string_view keyOf(Motive motive);
double probabilityOf(double logOdds);

}  // namespace rehome
