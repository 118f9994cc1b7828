#include "detect/duplicate_constant/worth.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <string_view>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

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

/// The other texts, or the other numbers, that stand near it. Where literals are the habit, one
/// name among them is odd.
std::set<std::string_view> neighboursOf(const LiteralSite& site, const Evidence& evidence) {
  constexpr Offset kNearBytes = 800;
  const Offset at = site.literal.span.begin;
  const SourceText& text = evidence.text(site.file);
  const TokenKind kind = text.tokenAt(at).kind;
  std::set<std::string_view> found;
  for (const Token& token :
       text.tokensIn({at - std::min(at, kNearBytes), std::min(text.size(), at + kNearBytes)})) {
    if (token.kind == kind && !token.inDirective && token.text != site.text &&
        rarityOf(token) != Rarity::Trivial)
      found.insert(token.text);
  }
  return found;
}

/// True for the 12 among 11, 12 and 13.
bool isOrdinal(const LiteralSite& site, const Evidence& evidence) {
  const auto value = wholeNumber(site.text);
  return value && anyOf(neighboursOf(site, evidence), [&](std::string_view text) {
           return wholeNumber(text) == *value - 1 || wholeNumber(text) == *value + 1;
         });
}

}  // namespace

NamedSignals signalsOfLiterals(const SameMeaning& group, const Evidence& evidence) {
  constexpr double kMostPlaces = 6;
  constexpr double kLongText = 32;
  const LiteralSites& sites = group.sites;
  const LiteralSite& first = *sites.front();
  const auto count = double(sites.size());
  const auto shareOf = [&](LiteralRole role) {
    const auto roleOf = [](const LiteralSite* site) { return site->literal.role; };
    return double(std::ranges::count(sites, role, roleOf)) / count;
  };
  const auto sharesFile = [&](const LiteralSite* site) { return site->file == first.file; };
  const auto isInSequence = [&](const LiteralSite* site) { return isOrdinal(*site, evidence); };
  double crowd = 0;
  for (const LiteralSite* site : sites)
    crowd += std::log1p(neighboursOf(*site, evidence).size()) / count;
  const bool isText = first.literal.isString();
  const auto length = double(first.text.size());
  return {{"rule", ruleOfThumbForLiterals(group)},
          {"places", std::log(std::clamp(count, 2.0, kMostPlaces) / 2)},
          {"spans_files", !allOf(sites, sharesFile)},
          {"is_partial", group.isPartial},
          {"crowd", crowd},
          {"is_ordinal", anyOf(sites, isInSequence)},
          {"is_short_integer", wholeNumber(first.text) && first.rarity < Rarity::Unique},
          {"is_short_text", isText ? std::max(0.0, std::log(kLongText / length)) : 0},
          {"is_sentence", isText && hasSubstring(first.text, " ")},
          {"is_code", isText && first.text.find_first_of("();=[]") != std::string::npos},
          {"is_named_already", shareOf(LiteralRole::Assigned) == 1},
          {"is_set_and_tested",
           shareOf(LiteralRole::Compared) > 0 && shareOf(LiteralRole::Assigned) > 0},
          {"printed", shareOf(LiteralRole::Printed)}};
}

}  // namespace rehome
