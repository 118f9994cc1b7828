// The score of a method and a target: a weighted sum of named signals, read as log-odds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace rehome {

enum class Signal : std::uint8_t {
  TargetMembers,
  HostMembers,
  TargetShare,
  HasReceiver,
  TargetCalls,
  NamesTarget,
  Similarity,
  NewDependencies,
  NewHostDependency,
  HostHabit,
  TargetPopularity,
  TargetIsData,
  TargetIsSettings,
  TargetIsInterface,
  TargetIsTemplate,
  TargetIsHidden,
  TargetHasName,
  FillsTarget,
  HasPeers,
  EnviesByDesign,
  IsFree,
  IsFileLocal,
  IsTiny,
};

constexpr std::size_t kSignalCount = std::size_t(Signal::IsTiny) + 1;

struct Signals {
  std::vector<float> values = std::vector<float>(kSignalCount);

  float operator[](Signal signal) const { return values[std::size_t(signal)]; }
  void set(Signal signal, double value) { values[std::size_t(signal)] = float(value); }
};

struct Model {
  double bias = 0;
  std::array<double, kSignalCount> weights{};

  /// The one that scripts/fit-model wrote into weights.inc.
  static const Model& builtin();

  /// Sets "bias" or a signal's weight. False for any other key.
  bool set(std::string_view key, double value);
  /// What the signal adds to the log-odds.
  double contribution(Signal signal, const Signals& signals) const;
  double logOdds(const Signals& signals) const;
};

/// Those that an embedder gives.
std::vector<Signal> embeddingSignals();
/// Its name in files.
std::string_view keyOf(Signal signal);
std::string_view describe(Signal signal);
double probabilityOf(double logOdds);

}  // namespace rehome
