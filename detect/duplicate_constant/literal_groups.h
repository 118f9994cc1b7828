// Which occurrences of a literal mean the same, and whether they deserve a constant.
#pragma once

#include "detect/duplicate_constant/literal_search.h"

namespace rehome {

using LiteralSites = std::vector<const LiteralSite*>;

/// Sites with one meaning, and what shows that they have it.
struct SameMeaning {
  LiteralSites sites;
  std::string word;  ///< A word beside all of them; empty if the value is rare enough alone.
  const ConstantSite* existing = nullptr;
  bool isPartial = false;  ///< One of its functions has the same literal outside the group.
};

/// True for a small number in a role where equal values say nothing, as in `x >> 8` or `row[3]`.
bool isMechanical(const LiteralSite& site);

/// Moves the group's sites out of `rest`, and adds those without which the edit would look half
/// done: sites in the same class or file that have its word, and sites in its functions that have
/// no word.
void complete(SameMeaning& group, LiteralSites& rest);

/// Adds the groups among sites of one value. The rarer it is, the further apart they may lie and
/// the less else they must share.
void groupByMeaning(const LiteralSites& sites, std::vector<SameMeaning>& groups);

}  // namespace rehome
