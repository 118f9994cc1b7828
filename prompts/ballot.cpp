#include "prompts/ballot.h"

#include <map>

#include "prompts/name_matching.h"
#include "prompts/prose.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

std::optional<Opinion> ballotFrom(std::span<const NamedPick> mentions, const Question& question,
                                  const KnownNames& known, LlmUsage& usage) {
  Opinion picks;
  std::vector<std::string> discarded;
  for (const NamedPick& mention : mentions) {
    if (const auto offer = offerNamed(mention.name, question)) {
      const bool repeated = anyOf(picks, [&](const Pick& pick) { return pick.offer == *offer; });
      if (!repeated)
        picks.push_back({.offer = *offer, .reason = mention.reason, .name = mention.suggestedName});
    } else if (std::string name = bareName(mention.name); toLower(name) != "none") {
      discarded.push_back(std::move(name));
    }
  }

  sortUnique(discarded);
  std::vector<std::string> suspects;
  for (const std::string& name : discarded) {
    if (question.offersMethods()) {
      ++usage.invalidMethods;
    } else if (known.isClass(name)) {
      ++usage.infeasibleTargets;
    } else {
      ++usage.unknownClasses;
    }
    suspects.emplace_back(lastName(name));
  }
  if (picks.empty() && !discarded.empty()) return std::nullopt;
  for (Pick& pick : picks) pick.reason = checkedProse(pick.reason, known, suspects);
  return picks;
}

std::optional<Opinion> vote(std::span<const Opinion> ballots) {
  struct Tally {
    std::size_t votes = 0;
    double score = 0;
    std::string reason;
    std::string name;
  };
  std::map<std::size_t, Tally> tallies;
  std::size_t nones = 0;
  for (const Opinion& ballot : ballots) {
    if (ballot.empty()) ++nones;
    for (std::size_t rank = 0; rank < ballot.size(); ++rank) {
      Tally& tally = tallies[ballot[rank].offer];
      ++tally.votes;
      tally.score += 1.0 / double(rank + 1);
      if (tally.reason.empty()) tally.reason = ballot[rank].reason;
      if (tally.name.empty()) tally.name = ballot[rank].name;
    }
  }

  const auto isMajority = [&](std::size_t votes) { return 2 * votes > ballots.size(); };
  Opinion winners;
  for (const auto& [offer, tally] : tallies) {
    if (isMajority(tally.votes))
      winners.push_back({.offer = offer, .reason = tally.reason, .name = tally.name});
  }
  if (winners.empty() && !isMajority(nones)) return std::nullopt;
  // Ties keep the order of the static ranking.
  std::sort(winners.begin(), winners.end(), [&](const Pick& a, const Pick& b) {
    return std::pair(-tallies.at(a.offer).score, a.offer) <
           std::pair(-tallies.at(b.offer).score, b.offer);
  });
  return winners;
}

}  // namespace rehome
