// How closely the members of one class belong together, from the tokens alone.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>
#include "index/catalogue/catalogue.h"
#include "index/sources.h"

namespace rehome {

using Features = std::set<std::string>;

struct GraphMember {
  std::string name;  ///< Overloads count as one.
  bool isField = false;
  bool canMove = true;                    ///< A virtual method ties others together, but stays.
  std::vector<std::size_t> uses;          ///< The members that a method names.
  std::vector<std::size_t> usesOnOthers;  ///< As in `next->size_`.
  std::uint32_t lines = 0;

  // What makes it resemble other members.
  Features usedNames;
  Features callers;
  Features nameWords;
  Features identifiers;
};

/// A symmetric matrix of weights, with nothing on its diagonal.
using Affinities = std::vector<std::vector<float>>;

struct MemberGraph {
  std::vector<GraphMember> members;  ///< Without constructors and operators, which use everything.
};

MemberGraph graphOf(const CatalogueClass& owner, const Catalogue& catalogue,
                    const Sources& sources);

/// Among those members, from shared fields, calls, callers and words.
Affinities affinitiesAmong(std::span<const std::size_t> members, const MemberGraph& graph);

/// All the members, in sections of at most `most`. A member is mostly in the section of those that
/// it uses.
std::vector<std::vector<std::size_t>> sectionsOf(const MemberGraph& graph, std::size_t most);

}  // namespace rehome
