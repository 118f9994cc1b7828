#include "index/clang/common_headers.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>

#include "index/clang/parsing.h"
#include "support/collections.h"

namespace rehome {
namespace {

// A header's weight, the number of its distinct identifiers, stands for the time to parse it. To
// precompile a set takes longer than to parse it, and some time even if it is empty.
constexpr double kBuildingFactor = 1.5;
constexpr double kBuildingOverhead = 4000;
constexpr std::size_t kFewestUsers = 3;

using Headers = std::vector<const CatalogueFile*>;  ///< Sorted, as the catalogue's files lie.
using Users = std::vector<std::size_t>;             ///< Sorted.
using Includers = std::map<const CatalogueFile*, Users>;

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

/// For each header, the others that define a macro which it mentions.
std::map<const CatalogueFile*, Headers> macroSourcesAmong(const Includers& headers) {
  std::unordered_map<std::string_view, Headers> definers;
  for (const auto& [header, users] : headers) {
    for (const std::string& macro : header->outline.macros) definers[macro].push_back(header);
  }
  std::map<const CatalogueFile*, Headers> sources;
  for (const auto& [header, users] : headers) {
    Headers& found = sources[header];
    for (const std::string& word : header->outline.identifiers) {
      if (const Headers* some = lookUp(definers, word)) append(found, *some);
    }
    sortUnique(found);
  }
  return sources;
}

/// Chooses greedily among the units of one set of flags.
class SetChooser {
 public:
  SetChooser(const std::vector<const Unit*>& group, const Catalogue& catalogue,
             const IncludeGraph& graph)
      : group_(group), shared_(group.size()) {
    Includers includers;
    for (std::size_t user = 0; user < group.size(); ++user) {
      const CatalogueFile& source = *catalogue.file(group[user]->file);
      for (const CatalogueFile* header : graph.likelyClosureOf(source)) {
        if (header->outline.isGuarded) includers[header].push_back(user);
      }
    }
    const auto macroSources = macroSourcesAmong(includers);
    for (auto [header, users] : includers) {
      if (users.size() < kFewestUsers) continue;
      Headers closure = graph.likelyClosureOf(*header);
      std::sort(closure.begin(), closure.end());
      // A unit that may configure the set by another header would have to be parsed twice.
      std::set<const CatalogueFile*> outsiders;
      for (const CatalogueFile* part : closure) {
        for (const CatalogueFile* source : valueAt(macroSources, part)) {
          if (!std::ranges::binary_search(closure, source)) outsiders.insert(source);
        }
      }
      for (const CatalogueFile* outsider : outsiders) {
        std::erase_if(users, [&](std::size_t user) {
          return std::ranges::binary_search(includers.at(outsider), user);
        });
      }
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
    // Each unit takes the largest of its sets that enough others take too.
    std::ranges::stable_sort(chosen, std::greater(), &HeaderSet::weight);
    std::vector<CommonHeaders> sets;
    std::vector<bool> isServed(group_.size());
    for (HeaderSet& set : chosen) {
      std::erase_if(set.users, [&](std::size_t user) { return bool(isServed[user]); });
      if (set.users.size() < kFewestUsers) continue;
      CommonHeaders& common = sets.emplace_back(CommonHeaders{std::move(set.entries)});
      for (const std::size_t user : set.users) {
        common.users.push_back(group_[user]);
        isServed[user] = true;
      }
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
    if (group.size() >= kFewestUsers) append(sets, SetChooser(group, catalogue, graph).choose());
  }
  return sets;
}

std::optional<CommonHeaders> ownHeadersOf(const Unit& unit, const Catalogue& catalogue,
                                          const IncludeGraph& graph) {
  if (!unit.isListed || unit.isC) return std::nullopt;
  CommonHeaders own{.users = {&unit}};
  std::vector<std::string> outside;
  for (const IncludeGraph::Edge& edge : graph.includesOf(*catalogue.file(unit.file))) {
    if (edge.include->followsDefine || edge.include->isDoubtful ||
        !(edge.to != nullptr ? edge.to->outline.isGuarded : edge.include->isAngled))
      break;
    if (edge.to == nullptr) {
      outside.push_back(edge.include->name);
    } else {
      own.entries.push_back(edge.to);
      own.outsideFirst = outside;
    }
  }
  return own.entries.empty() ? std::nullopt : std::optional(std::move(own));
}

}  // namespace rehome
