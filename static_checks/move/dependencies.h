// The private helpers, types, constants and file-local functions that only moved code uses, and
// that therefore move with it.
#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "static_checks/move/move_group.h"

namespace rehome {

/// A place outside `moved` where the name may mean the symbol, though no reference says so: in a
/// file that is not parsed, in inactive code, in a macro or in a class's head.
std::optional<Region> unseenUseOf(const Symbol& symbol, std::string_view name,
                                  const std::vector<Region>& moved, const Evidence& evidence);

struct GroupDependencies {
  std::vector<SymbolId> helpers;  ///< Private methods.
  std::vector<MovedDependency> declarations;
};

/// The largest set that the group's methods and fields use, directly or not, and that nothing else
/// uses. It holds nothing from `staying`.
GroupDependencies dependenciesOfGroup(const MoveGroup& group, std::set<SymbolId> staying,
                                      const MoveOptions& options, const Evidence& evidence);

}  // namespace rehome
