#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/facts.h"
#include "index/sources.h"
#include "index/syntax/directives.h"
#include "static_checks/move/move_options.h"

namespace rehome {

/// Every reason for not making an edit. docs/refusals.md gives an example of each.
enum class RefusalCode : std::uint8_t {
  // What the method is
  SpecialMember,
  Virtual,
  NotEditable,
  SameClass,
  SharedWithC,
  Template,
  NoDefinition,
  Signature,
  Attribute,
  ParseErrors,
  Unreadable,
  NoRoute,
  // What becomes this
  ByValue,
  MayBeNull,
  Reassigned,
  UsedWhole,
  // What the body needs
  PrivateState,
  PrivateElsewhere,
  ChangesTrait,
  DescribesItself,
  InMacro,
  UnseenName,
  Directive,
  Capture,
  PerFileState,
  Unreachable,
  // What the user asks for
  Mapping,
  FieldStays,
  Destination,
  LeftBehind,
  // What the name meets
  NameTaken,
  Overrides,
  Hides,
  DetectedName,
  // What the callers do
  AddressTaken,
  CallerInMacro,
  CallerUnseen,
  Stringified,
  Argument,
  EvaluationOrder,
  CallerCannotReach,
  NotInlinable,
  // What ties statements to their function
  Selection,
  Jump,
  Lifetime,
  LocalDeclaration,
  Coroutine,
  Conditional,
  NameInUse,
  // What stands in the way of a hint
  UnlikeCopies,
  NoSharedPlace,
  Initialisation,
  ClassShape,
  Superseded,
  // What verification and writing find
  NewError,
  NewWarning,
  MeaningChanged,
  Layout,
  MixedEncodings,
  ReadOnly,
  FileChanged,
  TestFailed,
};

enum class Severity : std::uint8_t {
  Widening,    ///< --widen overcomes it.
  Manual,      ///< A person could still make the move.
  Impossible,  ///< It should not even be suggested.
};

struct Refusal {
  RefusalCode code{};
  std::string file;
  std::uint32_t line = 0;
  std::string subject;  ///< Fills the gap in the code's sentence.
  std::string advice;   ///< A remedy for this very case, which comes before the code's own.

  /// The stable name of its code, such as "may-be-null".
  std::string_view name() const;
  Severity severity() const;
  std::string cause() const;
  std::string remedy() const;
  bool operator==(const Refusal&) const = default;
};

using Refusals = std::vector<Refusal>;

/// A refusal that points to the line of a place, or to a symbol's declaration.
Refusal refusalAt(RefusalCode code, const Place& place, const Sources& sources,
                  std::string subject);
Refusal refusalAt(RefusalCode code, const Symbol& symbol, std::string subject);
/// Adds the refusal, unless the list holds the same one.
void addOnce(Refusals& refusals, Refusal refusal);

/// How near an edit is to being made, the nearest first.
enum class Applicability : std::uint8_t {
  Automatic,
  NeedsWidening,
  Manual,     ///< Worth doing, with the obstacles named.
  Unchecked,  ///< Its callers are not parsed yet.
};

std::string_view nameOf(Applicability applicability);
Applicability applicabilityOf(const Refusals& obstacles);

}  // namespace rehome
