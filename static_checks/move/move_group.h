// Everything that one edit moves.
#pragma once

#include <string>
#include <vector>

#include "static_checks/move/move.h"
#include "support/place.h"

namespace rehome {

/// A type, a constant or a file-local function that only moved code uses. Its text is copied
/// unchanged: a member of the host into the target, and any other to where the definitions go.
struct MovedDependency {
  const Symbol* symbol = nullptr;
  Span extent;
  const FunctionFacts* definition = nullptr;  ///< Of a static data member, outside its class.

  bool isMember() const { return symbol->parent != 0; }
  bool holds(const Symbol& inner) const {
    return extent.contains(inner.offset) && inner.file == symbol->file;
  }
  /// The declarations in its text.
  std::vector<const FunctionFacts*> code(const FactBase& facts) const;
};

struct FieldInitialiser {
  const FunctionFacts* constructor = nullptr;
  Span whole;      ///< `rate_(a, b)`
  Span arguments;  ///< `a, b`

  /// The names in its arguments.
  std::vector<const Use*> uses() const;
};

struct MovedField {
  const Symbol* symbol = nullptr;
  const FunctionFacts* declaration = nullptr;
  const Symbol* targetField = nullptr;  ///< The host's field that holds the target.
  Access access = Access::Private;
  std::vector<FieldInitialiser> initialisers;
  /// True if every constructor gives it the same constant, which becomes its default member
  /// initialiser. Otherwise each constructor assigns it, through `setter` if that is not empty.
  bool isConstant = false;
  std::string setter;
  std::vector<Reference> movedUses;  ///< In code that moves.
  std::vector<Reference> otherUses;  ///< In code that stays.
};

struct MoveGroup {
  std::vector<Move> moves;  ///< Those that were asked for come first.
  std::vector<MovedDependency> dependencies;
  std::vector<MovedField> fields;
  std::string file;  ///< Where the user wants the definitions.
  MovePlacement placement;
  std::vector<std::string> namedFields;  ///< Those that the user asked for.
  bool createsTarget = false;            ///< See MoveOptions.

  /// A group that was stopped before any method could be checked.
  static MoveGroup refusedFor(const Refusal& refusal);
  void refuse(const Refusal& refusal);

  /// The route of the first method that was asked for.
  const Route& route() const;
  /// Where the moved bodies begin.
  std::vector<Place> bodies() const;
  /// True if each method has a route, so that even a refused move can get a best-effort patch.
  bool hasRoutes() const;
  Refusals refusals() const;
  std::vector<std::string> assumptions() const;
  std::vector<FlagOffer> offers() const;
  /// The qualified names of the members that move without having been asked for.
  std::vector<std::string> takenAlong() const;
  /// True if MoveOptions::plainest would give another edit.
  bool isRefined() const;
};

}  // namespace rehome
