// Inline: whether each call of a function can be replaced by its body, and how.
//
// Before:                                   After:
//   int Car::level() const { return tank.level(); }
//   show(car.level());                        show(car.tank.level());
//
// An argument takes the place of its parameter only where that is known to mean the same. Else it
// gets a cast, or a local variable in front of the caller's statement.
//
// Limits: the body may return only at its end, and has no lambda, label, static or #if. One of
// several statements, or one that needs a variable, fits only where the call comes first in its
// statement.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

struct InlineOptions {
  bool keepsFunction = false;  ///< For the callers that cannot take the body.
  bool breaksApi = false;
  std::vector<std::string> publicHeaders;
  bool isCautious = false;  ///< Every argument whose type differs gets a cast.
};

/// What stands in the body for a parameter, or for `this`.
struct InlinedArgument {
  enum class Way : std::uint8_t {
    Itself,
    Cast,      ///< static_cast<T>(argument)
    Variable,  ///< T name = argument;
    Unused,
  };
  Way way = Way::Itself;
  Operand operand;
  bool isDefault = false;  ///< Its text is in the function's declaration.
  std::string variable;
};

struct ExpandedCall {
  Reference reference;
  InlinedArgument receiver;  ///< With an empty span if the call is on `this`, or has no object.
  std::vector<InlinedArgument> arguments;
  /// The caller's statement, if the body's other statements and the variables go in front of it.
  Span statement;
  bool isStatement = false;  ///< The call is the whole of it.
  bool needsBraces = false;
  bool castsResult = false;
  std::map<std::string, std::string> renamedLocals;
};

struct Inlining {
  const Symbol* function = nullptr;
  const FunctionFacts* declaration = nullptr;
  const FunctionFacts* definition = nullptr;
  std::optional<FunctionBody> body;
  Span statements;  ///< All that come before the value, with their comments; may be empty.
  Span value;       ///< What it returns, or its only statement's expression; may be empty.
  bool valueHasEffect = false;
  std::vector<ExpandedCall> calls;
  std::string whyItStays;  ///< Empty if the function is removed.
  Refusals refusals;

  /// Its uses of a parameter; of `this`, for an index beyond the last.
  std::vector<const Use*> usesOf(std::size_t parameter) const;
  /// Where its disabled assertions name a parameter; or, for an index beyond the last, a number or
  /// a pointer among the fields that the body uses elsewhere too.
  std::vector<Offset> unresolvedUsesOf(std::size_t parameter, const FactBase& facts) const;
};

/// The facts must hold the statements of the function and of its callers.
Inlining checkInlining(SymbolId function, const InlineOptions& options, const Evidence& evidence);

// The parts of checkInlining, for one call. The second runs the first.

std::optional<Refusal> whyBodyCannotStandAt(const Reference& reference, const Inlining& inlining,
                                            const Evidence& evidence);
std::variant<ExpandedCall, Refusal> describeCall(const Reference& reference,
                                                 const Inlining& inlining,
                                                 const InlineOptions& options,
                                                 const Evidence& evidence);

}  // namespace rehome
