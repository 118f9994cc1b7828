// How closely the members of one class belong together, from the tokens alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "index/catalogue/catalogue.h"
#include "index/sources.h"

namespace rehome {

struct GraphMember {
  std::string name;  ///< Overloads count as one.
  bool isField = false;
  bool canMove = true;                    ///< A virtual method ties others together, but stays.
  std::vector<std::size_t> uses;          ///< The members that a method names.
  std::vector<std::size_t> usesOnOthers;  ///< As in `next->size_`.
  std::uint32_t lines = 0;
};

/// A symmetric matrix of weights, with nothing on its diagonal.
using Affinities = std::vector<std::vector<float>>;

struct MemberGraph {
  std::vector<GraphMember> members;  ///< Without constructors and operators, which use everything.
  Affinities affinities;             ///< From shared fields, calls, callers and words.
};

MemberGraph graphOf(const CatalogueClass& owner, const Catalogue& catalogue,
                    const Sources& sources);

}  // namespace rehome
