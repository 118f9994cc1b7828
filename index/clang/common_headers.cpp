#include "index/clang/common_headers.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "index/clang/parsing.h"
#include "support/collections.h"

namespace rehome {
namespace {

// A header's weight, the number of its distinct identifiers, stands for the time to parse it. To
// precompile a set takes longer than to parse it, and some time even if it is empty.
constexpr double kBuildingFactor = 2;
constexpr double kBuildingOverhead = 4000;

using Headers = std::vector<const CatalogueFile*>;  ///< Sorted, as the catalogue's files lie.
using Users = std::vector<std::size_t>;             ///< Sorted.

double weightOf(const Headers& headers) {
  std::size_t identifiers = 0;
  for (const CatalogueFile* header : headers) identifiers += header->outline.identifiers.size();
  return double(identifiers);
}

struct HeaderSet {
  Headers entries;
  Headers closure;
  Users users;
  double weight = 0;
  double gain = 0;
};

/// Chooses greedily among the units of one set of flags.
class SetChooser {
 public:
  SetChooser(const std::vector<const Unit*>& group, const Catalogue& catalogue,
             const IncludeGraph& graph)
      : group_(group), shared_(group.size()) {
    std::map<const CatalogueFile*, Users> includers;
    for (std::size_t user = 0; user < group.size(); ++user) {
      const CatalogueFile& source = *catalogue.file(group[user]->file);
      for (const CatalogueFile* header : graph.likelyClosureOf(source)) {
        if (header->outline.isGuarded) includers[header].push_back(user);
      }
    }
    for (auto& [header, users] : includers) {
      if (double(users.size()) <= kBuildingFactor) continue;
      Headers closure = graph.likelyClosureOf(*header);
      std::sort(closure.begin(), closure.end());
      const double weight = weightOf(closure);
      singles_.push_back({{header}, std::move(closure), std::move(users), weight});
    }
  }

  std::vector<CommonHeaders> choose() && {
    std::vector<HeaderSet> chosen;
    for (HeaderSet set = bestSet(); set.gain > 0; set = bestSet()) {
      for (const std::size_t user : set.users) shared_[user] = std::max(shared_[user], set.weight);
      chosen.push_back(std::move(set));
    }
    std::vector<CommonHeaders> sets;
    for (HeaderSet& set : chosen) {
      CommonHeaders common{std::move(set.entries)};
      for (const std::size_t user : set.users) {
        if (shared_[user] != set.weight) continue;  // It went on to a larger set.
        common.users.push_back(group_[user]);
        shared_[user] = 0;
      }
      if (double(common.users.size()) > kBuildingFactor) sets.push_back(std::move(common));
    }
    return sets;
  }

 private:
  double gainOf(const Users& users, double weight) const {
    double gain = -((kBuildingFactor * weight) + kBuildingOverhead);
    for (const std::size_t user : users) gain += std::max(0.0, weight - shared_[user]);
    return gain;
  }

  /// The best single header, and then as many more as pay.
  HeaderSet bestSet() {
    if (singles_.empty()) return {};
    for (HeaderSet& single : singles_) single.gain = gainOf(single.users, single.weight);
    HeaderSet best = *std::ranges::max_element(singles_, {}, &HeaderSet::gain);
    for (HeaderSet start; best.weight > start.weight;) {
      start = best;
      for (const HeaderSet& single : singles_) {
        if (HeaderSet grown = joined(start, single); grown.gain > best.gain)
          best = std::move(grown);
      }
    }
    return best;
  }

  HeaderSet joined(const HeaderSet& set, const HeaderSet& single) const {
    HeaderSet both{set.entries};
    std::erase_if(both.entries, [&](const CatalogueFile* entry) {
      return std::ranges::binary_search(single.closure, entry);
    });
    append(both.entries, single.entries);
    std::ranges::set_intersection(set.users, single.users, std::back_inserter(both.users));
    std::ranges::set_union(set.closure, single.closure, std::back_inserter(both.closure));
    both.weight = weightOf(both.closure);
    both.gain = gainOf(both.users, both.weight);
    return both;
  }

  const std::vector<const Unit*>& group_;
  std::vector<HeaderSet> singles_;
  std::vector<double> shared_;  ///< For each unit, the weight of the largest set that it can use.
};

}  // namespace

std::vector<CommonHeaders> findCommonHeaders(const std::vector<const Unit*>& wanted,
                                             const Catalogue& catalogue,
                                             const IncludeGraph& graph) {
  std::map<std::vector<std::string>, std::vector<const Unit*>> groups;
  for (const Unit* unit : wanted) {
    if (unit->isListed && !unit->isC) groups[argumentsFor(*unit)].push_back(unit);
  }
  std::vector<CommonHeaders> sets;
  for (const auto& [arguments, group] : groups) {
    if (double(group.size()) > kBuildingFactor)
      append(sets, SetChooser(group, catalogue, graph).choose());
  }
  return sets;
}

}  // namespace rehome
