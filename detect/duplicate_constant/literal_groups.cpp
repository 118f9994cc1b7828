#include "detect/duplicate_constant/literal_groups.h"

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
      for (const std::string& word : isMechanical(*site) ? std::vector<std::string>() : site->words)
        byWord[word].push_back(site);
    }
    const auto best =
        std::ranges::max_element(byWord, {}, [](const auto& entry) { return entry.second.size(); });
    if (best == byWord.end() || best->second.size() < 2) return;
    complete(groups.emplace_back(SameMeaning{best->second, best->first}), sites);
  }
}

double doubtAboutNumber(const LiteralSites& sites) {
  const std::string& text = sites.front()->text;
  const Rarity rarity = sites.front()->rarity;
  const auto allAre = [&](LiteralRole role) {
    return allOf(sites, [&](const LiteralSite* site) { return site->literal.role == role; });
  };
  const auto isOrdered = [](const LiteralSite* site) {
    return site->literal.role == LiteralRole::Compared && site->sign.find_first_of("<>") == 0;
  };
  const auto sharesPartner = [&](const LiteralSite* site) {
    return site->literal.partner == sites.front()->literal.partner;
  };
  const bool isSmall = text.size() == 1;
  double doubt = phrasesForConstant(sites).empty() ? 1.5 : 0;
  // A common number deserves a name as a limit, as in `n > 5`. In `kind == 5` it is one case of
  // several, and in `width = 5` it has a name.
  if (rarity == Rarity::Common && !(isSmall ? allOf(sites, isOrdered) : anyOf(sites, isOrdered)))
    doubt += 2;
  // A round factor such as 1000 converts units, and a name says no more about a hash's multiplier
  // than its digits do.
  const auto namesIt = [](const LiteralSite* site) {
    return site->literal.role == LiteralRole::Compared ||
           site->literal.role == LiteralRole::Assigned;
  };
  if (rarity == Rarity::Plain && std::ranges::count_if(sites, namesIt) < 2) {
    const bool isRound = text.starts_with("100") || text.starts_with("1e");
    if (allAre(LiteralRole::Argument) && allOf(sites, sharesPartner)) {
      doubt += 0.3;
    } else if (isRound) {
      doubt += 2.2;
    } else {
      doubt += hasSubstring(text, ".") ? 0.4 : 1.8;
    }
  }
  const bool sharesWord = anyOf(sites.front()->words, [&](const std::string& word) {
    return allOf(sites, [&](const LiteralSite* site) { return contains(site->words, word); });
  });
  if (rarity == Rarity::Distinctive && !hasSubstring(text, ".") && !sharesWord) doubt += 0.5;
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
  const auto isState = [&](const LiteralSite* site) {
    return site->literal.role == LiteralRole::Compared &&
           site->literal.partner == first.literal.partner && !site->words.empty() &&
           !contains(site->words, "name");
  };
  if (first.rarity == Rarity::Common && allOf(sites, isState)) return 0;
  return 0.6 + (allOf(sites, isPrinted) ? 1.2 : 0) + (isPiece ? 2.5 : 0) + (isMereWord ? 1.8 : 0);
}

/// Log-odds that are set by judgement. The fit decides how far to trust them.
double ruleOfThumbForLiterals(const SameMeaning& group) {
  constexpr std::array kByRarity{0.0, -0.3, 0.5, 0.6, 1.4};
  const LiteralSite& first = *group.sites.front();
  const double count = double(group.sites.size()) + (group.existing != nullptr ? 1 : 0);
  const double logOdds =
      kByRarity.at(std::size_t(first.rarity)) + std::min(2.0, 1.3 * std::log2(count / 2));
  if (group.existing != nullptr) return logOdds + (group.word.empty() ? 0.3 : 1.0);
  return logOdds - (group.isPartial ? 0.7 : 0) -
         (first.literal.isString() ? doubtAboutText(group.sites) : doubtAboutNumber(group.sites));
}

}  // namespace

void complete(SameMeaning& group, LiteralSites& rest) {
  const auto sharesFunction = [&](const LiteralSite* other) {
    return anyOf(group.sites, [&](const LiteralSite* one) {
      return one->function == other->function && one->literal.type == other->literal.type;
    });
  };
  const auto belongs = [&](const LiteralSite* site) {
    if (contains(group.sites, site)) return true;
    const bool isNear = anyOf(group.sites, [&](const LiteralSite* one) {
      return one->owner == site->owner && one->literal.type == site->literal.type;
    });
    return (isNear && contains(site->words, group.word) &&
            site->literal.role != LiteralRole::Bits) ||
           (site->words.empty() && site->rarity != Rarity::Common && sharesFunction(site));
  };
  const auto others = std::ranges::stable_partition(rest, belongs);
  group.sites.assign(rest.begin(), others.begin());
  rest.erase(rest.begin(), others.begin());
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

NamedSignals signalsOfLiterals(const SameMeaning& group) {
  const LiteralSite& first = *group.sites.front();
  const auto shareOf = [&](LiteralRole role) {
    return double(std::ranges::count(group.sites, role,
                                     [](const LiteralSite* site) { return site->literal.role; })) /
           double(group.sites.size());
  };
  const auto allShare = [&](std::string LiteralSite::* field) {
    return allOf(group.sites, [&](const LiteralSite* site) { return site->*field == first.*field; });
  };
  const bool isText = first.literal.isString();
  const std::vector<ConstantPhrase> phrases = phrasesForConstant(group.sites);
  return {{"rule", ruleOfThumbForLiterals(group)},
          {"places", std::log(group.sites.size())},
          {"has_constant", group.existing != nullptr},
          {"has_word", !group.word.empty()},
          {"is_partial", group.isPartial},
          {"is_text", isText},
          {"is_sentence", isText && hasSubstring(first.text, " ")},
          {"is_key", isText && first.text.find_first_of(" =") == std::string::npos &&
                         first.rarity != Rarity::Common},
          {"text_length", isText ? std::log(first.text.size()) - 3 : 0},
          {"has_known_name", !isText && !phrases.empty() && !phrases.front().isGuess},
          {"is_fraction", !isText && hasSubstring(first.text, ".")},
          {"is_common", first.rarity == Rarity::Common},
          {"is_unique", first.rarity == Rarity::Unique},
          {"is_one_function", allShare(&LiteralSite::function)},
          {"is_one_file", allShare(&LiteralSite::file)},
          {"compared", shareOf(LiteralRole::Compared)},
          {"assigned", shareOf(LiteralRole::Assigned)},
          {"passed", shareOf(LiteralRole::Argument)},
          {"computed_with", shareOf(LiteralRole::Operand)},
          {"printed", shareOf(LiteralRole::Printed)}};
}

}  // namespace rehome
