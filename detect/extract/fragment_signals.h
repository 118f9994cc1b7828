// What is measured of each run of statements, in time that is linear in the function's length.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "detect/extract/statement_looks.h"
#include "static_checks/extract/fragment.h"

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
  Length,
  UsesNoField,
  FieldDistance,
  OwnShare,
  SizeSquared,
  RestSize,
  RestOfBlock,
  Depth,
  IsTopLevel,
  StartsFunction,
  EndsFunction,
  FillsLoop,
  FillsBranch,
  FillsCase,
  InLambda,
  TiedToHeader,
  BreaksOut,
  ReturnsAtEnd,
  ReturnsOneLiteral,
  ParameterInputs,
  SoleInputs,
  RareInputs,
  InputsFromPrevious,
  ChangedObjects,
  OverwrittenInputs,
  OutputFromFirst,
  OutputFromLast,
  OutputGoesToNext,
  OutputUses,
  FirstDeclaresOwn,
  LastUsesOwn,
  OwnReach,
  Recurses,
  CallsInside,
  CallsOutside,
  LeastCohesion,
  LeastResemblance,
  Count
};

/// After those come the looks of these statements, the last being the mean over the run.
constexpr std::array<std::string_view, 5> kLookPlaces{"previous", "first", "last", "next", "mean"};
constexpr std::size_t kFragmentSignalCount =
    std::size_t(FragmentSignal::Count) + (kLookPlaces.size() * std::size_t(LookSignal::Count));

using FragmentSignals = std::array<float, kFragmentSignalCount>;

std::vector<std::string> fragmentSignalNames();

struct MeasuredRun {
  const Block* block = nullptr;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t size = 0;  ///< In statements, nested ones included.
  FragmentSignals signals{};

  float operator[](FragmentSignal signal) const { return signals[std::size_t(signal)]; }
  float& operator[](FragmentSignal signal) { return signals[std::size_t(signal)]; }
  Span span() const {
    return {block->statements[first].span.begin, block->statements[last].span.end};
  }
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
