// The score of a method and a target: a weighted sum of named signals, read as log-odds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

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

class Signals {
 public:
  double& operator[](Signal signal) { return values_.at(std::size_t(signal)); }
  double operator[](Signal signal) const { return values_.at(std::size_t(signal)); }

  /// What the signal adds to the log-odds.
  double contribution(Signal signal) const;
  double logOdds() const;

 private:
  std::array<double, kSignalCount> values_{};
};

std::string_view describe(Signal signal);
double probabilityOf(double logOdds);

}  // namespace rehome
