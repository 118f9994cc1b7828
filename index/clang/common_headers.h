// Most of a parse goes into the project's own headers, the same ones again and again. When many
// units are parsed at once, those that include the same headers share them precompiled.
#pragma once

#include <optional>
#include <vector>

#include "index/project/units.h"

namespace rehome {

struct CommonHeaders {
  std::vector<const CatalogueFile*> entries;  ///< Each user includes all of these anyway.
  std::vector<const Unit*> users;             ///< All with the same flags.
  std::vector<std::string> outsideFirst;      ///< Outside headers that may configure the entries.
};

/// Only sets that save more than it costs to precompile them. No unit uses two.
std::vector<CommonHeaders> findCommonHeaders(const std::vector<const Unit*>& wanted,
                                             const Catalogue& catalogue, const IncludeGraph& graph);

/// A set for one unit alone: the headers that it includes itself, until it may configure one.
std::optional<CommonHeaders> ownHeadersOf(const Unit& unit, const Catalogue& catalogue,
                                          const IncludeGraph& graph);

}  // namespace rehome
