#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace rehome {

using NameWords = std::vector<std::string>;

/// The share of their words that two names have in common.
double likenessOf(const NameWords& a, const NameWords& b);

/// Many names, with which another is compared without a walk through all of them.
class NameSet {
 public:
  void add(const NameWords& name);

  /// The sum of the squares of their likenesses to the name.
  double familyOf(const NameWords& name) const;
  /// The highest likeness of those that differ from the name. No name may have been added twice.
  double nearestTo(const NameWords& name) const;

 private:
  using CountsByLength = std::map<std::size_t, double>;

  /// For each two words in their order, and each word with itself, the names that have both.
  std::map<std::pair<std::string, std::string>, CountsByLength> pairs_;
  std::map<NameWords, double> repetitive_;  ///< The names with a word twice, which `pairs_` lacks.
  std::map<std::string, std::set<NameWords>> byWord_;
};

}  // namespace rehome
