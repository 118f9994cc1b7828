#include "detect/duplicate_constant/literal_groups.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

template <class Key>
std::vector<LiteralSites> groupedBy(const LiteralSites& sites, Key key) {
  std::map<std::string, LiteralSites> byKey;
  for (const LiteralSite* site : sites) byKey[site->literal.type + key(*site)].push_back(site);
  std::vector<LiteralSites> groups;
  groups.reserve(byKey.size());
  for (auto& [name, group] : byKey) groups.push_back(std::move(group));
  return groups;
}

/// The word that most sites share makes the first group, and so on with the rest.
void groupByWords(LiteralSites sites, std::vector<SameMeaning>& groups) {
  while (true) {
    std::map<std::string, LiteralSites> byWord;
    for (const LiteralSite* site : sites) {
      for (const std::string& word : isMechanical(*site) ? std::vector<std::string>() : site->words)
        byWord[word].push_back(site);
    }
    const auto best =
        std::ranges::max_element(byWord, {}, [](const auto& entry) { return entry.second.size(); });
    if (best == byWord.end() || best->second.size() < 2) return;
    complete(groups.emplace_back(SameMeaning{best->second, best->first}), sites);
  }
}

}  // namespace

void complete(SameMeaning& group, LiteralSites& rest) {
  using NameAndType = std::pair<std::string_view, std::string_view>;
  std::set<NameAndType> functions;
  std::set<NameAndType> owners;
  const auto noteSites = [&] {
    for (const LiteralSite* one : group.sites) {
      functions.emplace(one->function, one->literal.type);
      owners.emplace(one->owner, one->literal.type);
    }
  };
  noteSites();
  const std::set<const LiteralSite*> given(group.sites.begin(), group.sites.end());
  const auto sharesFunction = [&](const LiteralSite* other) {
    return functions.contains({other->function, other->literal.type});
  };
  const auto belongs = [&](const LiteralSite* site) {
    if (given.contains(site)) return true;
    const bool isNear = owners.contains({site->owner, site->literal.type});
    return (isNear && contains(site->words, group.word) &&
            site->literal.role != LiteralRole::Bits) ||
           (site->words.empty() && site->rarity != Rarity::Common && sharesFunction(site));
  };
  const auto others = std::ranges::stable_partition(rest, belongs);
  group.sites.assign(rest.begin(), others.begin());
  rest.erase(rest.begin(), others.begin());
  functions.clear();
  noteSites();
  group.isPartial = anyOf(rest, sharesFunction);
}

bool isMechanical(const LiteralSite& site) {
  const LiteralRole role = site.literal.role;
  return site.rarity <= Rarity::Plain &&
         (role == LiteralRole::Bits || role == LiteralRole::Index || role == LiteralRole::Printed ||
          (site.rarity == Rarity::Common &&
           (role == LiteralRole::Operand || role == LiteralRole::Other ||
            site.text.starts_with("0x"))));
}

void groupByMeaning(const LiteralSites& sites, std::vector<SameMeaning>& groups) {
  const Rarity rarity = sites.front()->rarity;
  const bool isText = sites.front()->literal.isString();
  // A header counts as lying beside its source.
  std::map<std::string_view, std::string_view> folders;
  for (const LiteralSite* site : sites) {
    if (!isHeader(site->file)) folders.try_emplace(stemOf(site->file), folderOf(site->file));
  }
  const auto neighbourhoodOf = [&](const LiteralSite& site) {
    if (rarity < Rarity::Plain || isText) return std::string(stemOf(site.file));
    const auto* beside = isHeader(site.file) ? lookUp(folders, stemOf(site.file)) : nullptr;
    return std::string(beside != nullptr ? *beside : folderOf(site.file));
  };
  const bool isFraction = !isText && hasSubstring(sites.front()->text, ".");
  for (const LiteralSites& near : groupedBy(sites, neighbourhoodOf)) {
    const bool hasOneStem = allOf(near, [&](const LiteralSite* site) {
      return stemOf(site->file) == stemOf(near.front()->file);
    });
    if (near.size() > 1 && (rarity == Rarity::Unique ||
                            (rarity == Rarity::Distinctive && (hasOneStem || isFraction)))) {
      groups.push_back({near});
    } else {
      groupByWords(near, groups);
    }
  }
}

}  // namespace rehome
