// Which occurrences of a literal mean the same, and whether they deserve a constant.
#pragma once

#include "detect/duplicate_constant/literal_search.h"

namespace rehome {

using LiteralSites = std::vector<const LiteralSite*>;

/// Sites with one meaning, and what shows that they have it.
struct SameMeaning {
  LiteralSites sites;
  std::string word;  ///< Empty if the value alone does.
  const ConstantSite* existing = nullptr;
  bool isPartial = false;  ///< One of its functions has the same literal outside the group.
};

/// True where small numbers are taken as they come, whatever they stand for.
bool isMechanical(const LiteralSite& site);

/// Takes the group's sites out of the rest, with those that would be left half changed: near ones
/// with its word, and in its functions those without any.
void complete(SameMeaning& group, LiteralSites& rest);

/// Adds the groups among sites of one value. The rarer it is, the further apart they may lie and
/// the less else they must share.
void groupByMeaning(const LiteralSites& sites, std::vector<SameMeaning>& groups);

/// The log-odds that a maintainer wants the constant.
double worthOfConstant(const SameMeaning& group);

}  // namespace rehome
