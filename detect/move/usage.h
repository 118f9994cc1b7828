#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "retrieval/targets.h"

namespace rehome {

/// The distinct members of one class that a method uses. An accessor counts as its field.
struct MemberUsage {
  struct Member {
    SymbolId id = 0;
    std::string_view name;  ///< It lies in the facts.
    double weight = 0;  ///< Less than 1 where the use says little about where the method belongs.
  };
  std::vector<Member> members;

  void add(SymbolId id, std::string_view name, double weight);
  double weight(SymbolId except = 0) const;
  std::vector<std::string> names(SymbolId except = 0) const;
};

/// Whose members a method uses.
struct Usage {
  MemberUsage own;
  std::map<const CatalogueClass*, MemberUsage> foreign;
  std::vector<const CatalogueClass*> dependencies;  ///< Every project class that it touches.
};

using Usages = std::map<const FunctionFacts*, Usage>;

Usage usageOf(const FunctionFacts& definition, const Evidence& evidence);

}  // namespace rehome
