#include "detect/literal_groups.h"

#include <array>
#include <cmath>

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
      for (const std::string& word : site->words) byWord[word].push_back(site);
    }
    const auto best =
        std::ranges::max_element(byWord, {}, [](const auto& entry) { return entry.second.size(); });
    if (best == byWord.end() || best->second.size() < 2) return;
    const auto isLeftOut = [&](const LiteralSite* other) {
      return !contains(other->words, best->first) &&
             anyOf(best->second,
                   [&](const LiteralSite* one) { return one->function == other->function; });
    };
    groups.push_back({best->second, best->first, nullptr, anyOf(sites, isLeftOut)});
    std::erase_if(sites,
                  [&](const LiteralSite* site) { return contains(site->words, best->first); });
  }
}

double doubtAboutNumber(const LiteralSites& sites) {
  const std::string& text = sites.front()->text;
  const Rarity rarity = sites.front()->rarity;
  const auto allAre = [&](LiteralRole role) {
    return allOf(sites, [&](const LiteralSite* site) { return site->literal.role == role; });
  };
  const auto isEqualled = [](const LiteralSite* site) { return isOneOf(site->sign, {"==", "!="}); };
  double doubt = phrasesForConstant(sites).empty() ? 1.5 : 0;
  // A small number that is equalled is one case of several, and one that is assigned has a name.
  if (rarity == Rarity::Common)
    doubt += anyOf(sites, isEqualled) ? 2 : allAre(LiteralRole::Compared) ? 0 : 1.5;
  // A round factor converts units, and no name says more about a hash's multiplier than its digits.
  if (rarity == Rarity::Plain && !allAre(LiteralRole::Compared) && !allAre(LiteralRole::Assigned))
    doubt += text.starts_with("100") || text.starts_with("1e") ? 2.2
             : hasSubstring(text, ".")                         ? 0.4
                                                               : 1;
  return doubt + (text.starts_with("0x") && allAre(LiteralRole::Operand) ? 2 : 0);
}

/// Text says what it is, so a name gains only that the copies cannot drift apart.
double doubtAboutText(const LiteralSites& sites) {
  const LiteralSite& first = *sites.front();
  const std::string text = first.text.substr(1, first.text.size() - 2);
  const auto isPrinted = [](const LiteralSite* site) {
    return site->literal.role == LiteralRole::Printed;
  };
  const bool isPiece = text.starts_with(' ') || text.starts_with('\'') || text.ends_with(' ') ||
                       std::ranges::count(text, '\'') % 2 != 0 || hasSubstring(text, "\\");
  const bool isMereWord = first.rarity == Rarity::Common || hasSubstring(first.function, text);
  return 0.6 + (allOf(sites, isPrinted) ? 1.2 : 0) + (isPiece ? 2.5 : 0) + (isMereWord ? 1.8 : 0);
}

}  // namespace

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
  for (const LiteralSites& near : groupedBy(sites, [&](const LiteralSite& site) {
         return rarity == Rarity::Unique || (rarity == Rarity::Distinctive && !isText)
                    ? std::string(folderOf(site.file))
                    : std::string(stemOf(site.file));
       })) {
    const bool hasOneStem = allOf(near, [&](const LiteralSite* site) {
      return stemOf(site->file) == stemOf(near.front()->file);
    });
    if (near.size() > 1 &&
        (rarity == Rarity::Unique || (rarity == Rarity::Distinctive && hasOneStem))) {
      groups.push_back({near});
    } else {
      groupByWords(near, groups);
    }
  }
}

double worthOfConstant(const SameMeaning& group) {
  constexpr std::array kByRarity{0.0, -0.3, 0.5, 0.6, 1.4};
  const LiteralSite& first = *group.sites.front();
  const double count = double(group.sites.size()) + (group.existing != nullptr ? 1 : 0);
  const double logOdds =
      kByRarity.at(std::size_t(first.rarity)) + std::min(2.0, 1.3 * std::log2(count / 2));
  if (group.existing != nullptr) return logOdds + (group.word.empty() ? 0.3 : 1.0);
  return logOdds - (group.isPartial ? 0.7 : 0) -
         (first.literal.isString() ? doubtAboutText(group.sites) : doubtAboutNumber(group.sites));
}

}  // namespace rehome
