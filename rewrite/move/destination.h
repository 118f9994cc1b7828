#pragma once

#include <cstdint>
#include <string>

#include <optional>
#include <vector>
#include "index/project/units.h"
#include "rewrite/edit/placement.h"
#include "static_checks/move/move_group.h"

namespace rehome {

/// Where the moved method's definition goes.
struct Destination {
  enum class Kind : std::uint8_t {
    InClass,  ///< In the target's body.
    InPlace,  ///< Where it is, under its new name.
    After,    ///< After `offset`.
  };

  Kind kind = Kind::InPlace;
  std::string file;
  Offset offset = 0;
  std::string indentation;
  std::size_t blankLines = 1;
  std::string whyItStays;   ///< Empty if it goes to the target.
  std::string assumption;   ///< What the user takes on by choosing the file.
  std::string inlineMacro;  ///< Such as SPDLOG_INLINE, if the definitions there carry it.
  std::optional<Placement> placement;  ///< For a place that may need a namespace opened around it.
  bool isOnlyDeclaration = false;      ///< Of a free function, which then needs no other.
};

Destination destinationAt(const Placement& placement);

/// Such as SPDLOG_INLINE; empty if the definition has none.
std::string inlineMacroOf(const FunctionFacts& function, const Evidence& evidence);

/// True if the definition stays in an #if branch of its header that has functions which are not
/// inline, as `#ifdef LIB_IMPLEMENTATION` does. Only one source can read that.
bool staysInImplementationPart(const FunctionFacts& definition, const Destination& destination,
                               const Evidence& evidence);

/// Why the definition would not mean the same there; empty if it would.
std::string obstacleToDefining(const Move& move, const Destination& destination,
                               const std::vector<const MovedDependency*>& travelling,
                               const Evidence& evidence);

/// Beside the target's other definitions, if `mayLeave` and it would mean the same there; else in
/// its own file. `travelling` are the file-local dependencies that would go with it. Throws
/// CannotEdit.
Destination chooseDestination(const Move& move,
                              const std::vector<const MovedDependency*>& travelling,
                              const Evidence& evidence, const Units& units, bool mayLeave);

}  // namespace rehome
