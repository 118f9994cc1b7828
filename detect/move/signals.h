// What can be said for or against a move, as named numbers. Counts enter as log(1 + count).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace rehome {

enum class Signal : std::uint8_t {
  // The method alone.
  Size,
  IsFree,
  IsStatic,
  IsInterface,
  HostCalls,
  NoCallers,
  Rivals,
  NameFamily,
  IsLong,
  HostIsLarge,
  PublicInLarge,
  NamesHost,
  EnviesByDesign,
  HostSimilarity,
  NearestSibling,
  // The members that it uses.
  TargetMembers,
  TargetInnards,
  OnlyTarget,
  HostMembers,
  HostInText,
  HostTies,
  TargetShare,
  UseShare,
  ReachedShare,
  HeldMembers,
  TargetHasState,
  HasReceiver,
  IsAtHand,
  FirstParameter,
  FillsTarget,
  IsPrivatePair,
  IsVisit,
  SeveralReceivers,
  // Dependencies and callers.
  NewDependencies,
  RareDependencies,
  SoleDependency,
  SharerShare,
  HostHabit,
  HostKnowsTarget,
  HostHoldsTarget,
  TargetHoldsHost,
  OutsideCalls,
  CallersHoldTarget,
  // Names and places.
  Similarity,
  HostLikeTarget,
  NearestMethod,
  NameFitsTarget,
  NameLikeTarget,
  SameFolder,
  FileShare,
  IsFileLocal,
  // The target.
  TargetPopularity,
  TargetIsContainer,
  TargetIsCStruct,
  TargetIsLarge,
  TargetIsUtility,
  TargetIsData,
  TargetIsSettings,
  TargetIsInterface,
  TargetIsTemplate,
  TargetIsHidden,
  TargetHasName,
};

constexpr std::size_t kSignalCount = std::size_t(Signal::TargetHasName) + 1;

struct Signals {
  std::vector<float> values = std::vector<float>(kSignalCount);

  float operator[](Signal signal) const { return values[std::size_t(signal)]; }
  template <class Number>
  void set(Signal signal, Number value) {
    values[std::size_t(signal)] = float(value);
  }
};

/// Its name in files.
std::string_view keyOf(Signal signal);
std::string_view describe(Signal signal);
/// Those that an embedder gives.
std::vector<Signal> embeddingSignals();

}  // namespace rehome
