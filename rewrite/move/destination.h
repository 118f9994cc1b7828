#pragma once

#include <cstdint>
#include <string>

#include "index/project/units.h"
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
  std::string whyItStays;  ///< Empty if it goes to the target.
  std::string assumption;  ///< What the user takes on by choosing the file.
};

/// Beside the target's other definitions if it would mean the same there, and `mayLeave`; else in
/// its own file. The `travelling` declarations of that file would go with it. Throws CannotEdit.
Destination chooseDestination(const Move& move, const std::vector<const Companion*>& travelling,
                              const Evidence& evidence, const Units& units, bool mayLeave);

}  // namespace rehome
