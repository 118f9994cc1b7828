// Checks broad-variable: the narrowest scope that is safe for a variable at namespace scope.
//
// Before:
//   int lastId = 0;
//   int nextId() { return ++lastId; }
// After:
//   int nextId() { static int lastId = 0; return ++lastId; }
//
// It tries the one function that uses the variable, then the one class, then the one source file.
//
// Limits: the variable must be alone in its declaration, and outside macros and #if. It is refused
// if the program could tell that it is initialised or destroyed at another time (lifetime.cpp).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

enum class VariableHome : std::uint8_t { Function, Class, File };

struct VariableUse {
  Region name;
  Offset begin = 0;                     ///< Where its qualifier begins, if it has one.
  const FunctionFacts* user = nullptr;  ///< Null in a macro's body, or in code that #if leaves out.
};

/// The variable with its uses, and then the place that is chosen for it.
struct BroadVariable {
  const Symbol* symbol = nullptr;
  const VariableFacts* variable = nullptr;
  const FunctionFacts* definition = nullptr;
  std::vector<const FunctionFacts*> declarations;  ///< Its `extern` declarations, to be removed.
  std::vector<VariableUse> uses;                   ///< In the order of the text.
  std::string name;
  Refusals refusals;

  VariableHome scope = VariableHome::File;
  const FunctionFacts* function = nullptr;  ///< For VariableHome::Function.
  SymbolId owner = 0;                       ///< For VariableHome::Class.
  bool isDefinedInClass = false;            ///< As `static inline`, with no definition outside.
  /// The definition goes before this use. Without one, it stays where it is.
  std::optional<Place> before;

  bool isConstant() const {
    return symbol->traits.isConst && variable->startsQuietly && !variable->hasMutablePart;
  }
};

/// Nothing if the variable defined at the smell's first site is as narrow as its uses allow. The
/// smell's files must be all that could name it.
std::optional<BroadVariable> checkBroadVariable(const Smell& smell, const Evidence& evidence,
                                                const Units& units);

/// True if the program cannot tell how many copies of the variable there are: it is a constant, and
/// no use keeps its address.
bool mayBeCopied(const BroadVariable& broad, const Evidence& evidence);

/// Why the variable cannot be a static local, which is initialised at the function's first call.
std::optional<std::string> whyNotLocal(const BroadVariable& broad, const FunctionFacts& function,
                                       const Evidence& evidence);

/// Why the definition cannot go to that place, which may change the order of initialisation.
std::optional<std::string> whyNotShifted(const BroadVariable& broad, const Place& to,
                                         const Evidence& evidence);

}  // namespace rehome
