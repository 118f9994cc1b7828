// Everything that one edit moves.
#pragma once

#include <string>
#include <vector>

#include "static_checks/move/move.h"
#include "support/place.h"

namespace rehome {

/// A type, a constant or a file's own function that only moved code uses. Its text travels as it
/// is: a member's into the target, and any other to wherever the definitions go.
struct Companion {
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
};

struct MovedField {
  const Symbol* symbol = nullptr;
  const FunctionFacts* declaration = nullptr;
  const Symbol* way = nullptr;  ///< The host's field that holds the target.
  Access access = Access::Private;
  std::vector<FieldInitialiser> initialisers;
  /// They all give one constant, which becomes the member's own initialiser. Otherwise each
  /// constructor sets the field, through `setter` if that has a name.
  bool isConstant = false;
  std::string setter;
  std::vector<Reference> otherUses;  ///< In code that stays.
};

struct MoveGroup {
  std::vector<Move> moves;  ///< Those that were asked for come first.
  std::vector<Companion> companions;
  std::vector<MovedField> fields;
  std::string file;  ///< Where the user wants the definitions.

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
  /// The qualified names of all that comes along unasked, but for a file's own declarations.
  std::vector<std::string> takenAlong() const;
  /// True if MoveOptions::plainest would give another edit.
  bool isRefined() const;
};

}  // namespace rehome
