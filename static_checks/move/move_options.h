// What a user may ask of a move, beyond its methods and its target.
#pragma once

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
  bool passHost = false;  ///< Even where one or two of its values would do.
  std::string file;       ///< For the definitions, relative to the root.
  std::optional<Access> access;
  bool bestEffort = false;  ///< A refused move still gets a patch, for a person to finish.

  /// The plain strategy, for when a neater one fails: it sees through no accessor, and takes no
  /// chain or holder of its own accord.
  bool literal = false;
  /// For seeding, where the result must not look moved. The host parameter's name and place, and
  /// the method's places in its class and its file, are drawn from this number; no value is passed
  /// in.
  std::optional<Hash> disguise;

  /// The same request without anything that rehome adds for neatness.
  MoveOptions plainest() const {
    MoveOptions plain = *this;
    plain.alone = plain.passHost = plain.literal = true;
    return plain;
  }
};

}  // namespace rehome
