// What each statement of a block is like. Functions tend to begin with checks and to end with their
// work, and their callers to be made of other calls.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "detect/extract/dependencies.h"

namespace rehome {

/// Those from Resembles on are about the seam between a statement and the one before it.
enum class LookSignal : std::uint8_t {
  Declares,
  DeclaresOnly,
  Calls,
  CallsObject,
  Asserts,
  Guards,
  Branches,
  Loops,
  Assigns,
  ChangesField,
  ChangesLocal,
  Returns,
  Size,
  Tokens,
  Introduces,
  Retires,
  UsesParameter,
  EchoesName,
  Resembles,
  StartsAlike,
  Flows,
  Cohesion,
  LiveLocals,
  Count
};

using StatementLook = std::array<float, std::size_t(LookSignal::Count)>;

std::string_view nameOf(LookSignal signal);

/// One for each statement. A label's is all zeros.
std::vector<StatementLook> looksOf(const Block& block, const FunctionBody& body,
                                   const Dependencies& dependencies, const Evidence& evidence);

}  // namespace rehome
