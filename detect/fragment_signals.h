// What is measured of each run of statements, in time that is linear in the function's length.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "static_checks/fragment.h"

namespace rehome {

enum class FragmentSignal : std::uint8_t {
  VariableDistance,
  TypeDistance,
  NamespaceDistance,
  WordDistance,
  Size,
  Share,
  LeavesLittle,
  Inputs,
  ChangedInputs,
  Outputs,
  ManyOutputs,
  OwnLocals,
  StrandedDeclarations,
  IdleDeclarations,
  Exits,
  ReturnsAlways,
  FillsBlock,
  StartsBlock,
  EndsBlock,
  StartsWithDeclaration,
  EndsWithDeclaration,
  IsOneStatement,
  TiedToPrevious,
  TiedToNext,
  LooseFirst,
  LooseLast,
  WeakestSeam,
  FirstIsCall,
  LastIsCall,
  PreviousIsCall,
  NextIsCall,
  FirstAsserts,
  NextAsserts,
  FirstGuards,
  LastIsLoop,
  NextIsLoop,
  PreviousDeclares,
  NextDeclares,
  LastAssigns,
  Length,
  CallShare,
  UsesNoField,
  FieldDistance,
  OwnShare,
  Count
};

using FragmentSignals = std::array<float, std::size_t(FragmentSignal::Count)>;

std::string_view nameOf(FragmentSignal signal);

struct MeasuredRun {
  const Block* block = nullptr;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t size = 0;  ///< In statements, nested ones included.
  FragmentSignals signals{};

  float operator[](FragmentSignal signal) const { return signals[std::size_t(signal)]; }
  /// JExtract's score: the mean Kulczynski distance, over variables, types and namespaces, between
  /// what the run depends on and what the rest of the function does.
  double distance() const;
};

/// The function's statements, nested ones included.
std::uint32_t sizeOf(const BodyFacts& body);

/// Every run of at least that many statements but the whole body, up to a limit on the length.
std::vector<MeasuredRun> measureRuns(const FunctionBody& body, std::size_t leastSize,
                                     const Evidence& evidence);

}  // namespace rehome
