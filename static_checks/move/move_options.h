// What a user may ask of a move, beyond its methods and its target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "static_checks/move/routes.h"

namespace rehome {

enum class Widening : std::uint8_t { None, Accessor, Friend, Public };

/// The user's word that a member of the host, or `this`, is the same as one of the target's.
struct Mapping {
  std::string from;
  std::string to;
};

/// Where a move puts what it adds. Positions count from 0, and wrap around after the last.
struct MovePlacement {
  /// Names to try for the host parameter. By default it is named after its class.
  std::vector<std::string> hostNames;
  /// Its position among the parameters that have no default value.
  std::size_t hostPosition = 0;
  /// Which of the target's methods with the same access the declaration follows; by default a
  /// related one.
  std::optional<std::size_t> declarationAfter;
  /// Which of the target's definitions in its source file the definition follows; by default that
  /// of the method declared before it.
  std::optional<std::size_t> definitionAfter;
  /// Refuse a definition that cannot join the target's others, rather than leave it where it is.
  bool mustJoinTarget = false;
};

struct MoveOptions {
  std::optional<RouteKind> route;
  std::string via;
  std::string receiver;  ///< An expression for the object that becomes `this`.
  std::string name;      ///< For the first method, and its overloads.
  Widening widening = Widening::None;
  bool keepForwarder = false;
  bool breakApi = false;
  std::vector<std::string> publicHeaders;  ///< Glob patterns.

  bool alone = false;  ///< No helper, constant or type comes along unasked.
  bool withFields = false;
  std::vector<std::string> fields;  ///< If empty, those that only the moved code uses.
  std::vector<Mapping> mappings;
  bool assumeNonNull = false;
  bool passHost = false;  ///< Pass the host even where one or two of its values would do.
  std::string file;       ///< For the definitions, relative to the root.
  std::optional<Access> access;
  bool bestEffort = false;  ///< A refused move still gets a patch, for a person to finish.

  MovePlacement placement;

  /// The target is a new class, which static_checks/extract_class describes, with its fields.
  bool createsTarget = false;
  std::vector<std::string> staticFields;  ///< They move even if other code uses them.
  std::vector<SymbolId> forwarded;        ///< Methods with a caller that cannot be rewritten.

  /// False if callers may not pass in a member's value even where the target cannot reach it.
  bool mayPassValues = true;
  /// Calls of accessors stay as they are, and no route through a chain or a back reference is tried
  /// unless it is asked for.
  bool directOnly = false;

  /// The fallback for when a neater edit fails: the methods move alone, take the host itself as a
  /// parameter, and keep their calls of accessors.
  MoveOptions plainest() const {
    MoveOptions plain = *this;
    plain.alone = plain.passHost = plain.directOnly = true;
    return plain;
  }
};

}  // namespace rehome
