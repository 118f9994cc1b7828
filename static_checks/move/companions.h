// What only the moved code uses, and so comes along with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

struct Stretch {
  std::string file;
  Span span;
};

/// A place outside `moved` where the name may mean the symbol, though no reference says so: in a
/// file that is not parsed, in inactive code, in a macro or in a class's head.
std::optional<Stretch> unseenUseOf(const Symbol& symbol, std::string_view name,
                                   const std::vector<Stretch>& moved, const Evidence& evidence);

struct Followers {
  std::vector<SymbolId> helpers;  ///< Private methods.
  std::vector<Companion> companions;
};

/// The largest set that the group's own methods and fields use, directly or not, and that nothing
/// else does. None of the `barred` is in it.
Followers followersOf(const MoveGroup& group, std::vector<SymbolId> barred,
                      const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
