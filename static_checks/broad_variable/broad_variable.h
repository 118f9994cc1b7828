// A narrower scope for a variable that only one function, class or source file uses.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

enum class NarrowScope : std::uint8_t { Function, Class, File };

struct VariableUse {
  Region name;
  Offset begin = 0;                     ///< With its qualifier.
  const FunctionFacts* user = nullptr;  ///< Null in a macro's body, or in code that #if leaves out.
};

struct Narrowing {
  const Symbol* symbol = nullptr;
  const VariableFacts* variable = nullptr;
  const FunctionFacts* definition = nullptr;
  std::vector<const FunctionFacts*> declarations;  ///< The others, which go.
  std::vector<VariableUse> uses;                   ///< In the order of the text.
  std::string name;
  Refusals refusals;

  NarrowScope scope = NarrowScope::File;
  const FunctionFacts* function = nullptr;
  SymbolId owner = 0;
  bool isDefinedInClass = false;
  /// The definition goes before this use. Without one, it stays where it is.
  std::optional<Place> before;

  bool isConstant() const { return symbol->traits.isConst && variable->startsQuietly; }
};

/// Nothing if the variable defined at the smell's first site is as narrow as its uses allow. The
/// smell's files must be all that could name it.
std::optional<Narrowing> checkNarrowing(const Smell& smell, const Evidence& evidence,
                                        const Units& units);

/// Why the variable must not begin and end its life with a first call of the function.
std::optional<std::string> whyNotLocal(const Narrowing& narrowing, const FunctionFacts& function,
                                       const Evidence& evidence);

/// Why the variable's definition must not go to that place among those of other variables.
std::optional<std::string> whyNotShifted(const Narrowing& narrowing, const Place& to,
                                         const Evidence& evidence);

}  // namespace rehome
