#include "prompts/ballot.h"

#include <algorithm>
#include <functional>
#include <map>

#include "prompts/name_matching.h"
#include "prompts/prose.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

Pick* sameChoiceIn(std::vector<Pick>& picks, const Pick& pick) {
  return findIf(picks, [&](const Pick& one) {
    return one.candidate == pick.candidate && one.target == pick.target;
  });
}

/// A function is listed by its bare name. Where the model adds parameters, they must be its own.
std::optional<std::size_t> candidateNamed(const std::string& written, const Briefing& briefing,
                                          const Page& page) {
  const std::size_t open = written.find('(');
  if (open == std::string::npos) return listedName(written, page.prompt.names, briefing.host);
  const auto unnumbered = [](const std::string& name) { return name.substr(0, name.find('#')); };
  std::vector<std::string> signatures;
  signatures.reserve(page.candidates.size());
  for (std::size_t i = 0; i < page.candidates.size(); ++i)
    signatures.push_back(unnumbered(page.prompt.names[i]) +
                         briefing.candidates[page.candidates[i]].parameters);
  const auto found = listedName(unnumbered(written.substr(0, open)) + written.substr(open),
                                signatures, briefing.host);
  if (!found) return std::nullopt;
  // Prose writes "f()" for any function, but among overloads it means the one without parameters.
  const BriefedCandidate& candidate = briefing.candidates[page.candidates[*found]];
  const bool meansAnother = candidate.isOverloaded && candidate.parameters != "()" &&
                            trim(written.substr(open + 1)).starts_with(')');
  return meansAnother ? std::nullopt : found;
}

}  // namespace

std::optional<Ballot> ballotFrom(std::span<const NamedPick> mentions, const Briefing& briefing,
                                 const Page& page, const KnownNames& known, LlmUsage& usage) {
  const bool needsTarget = briefing.subject == Briefing::Subject::Moves;
  Ballot ballot{page.candidates};
  std::vector<std::string> suspects;
  for (const NamedPick& mention : mentions) {
    const auto candidate = candidateNamed(mention.candidate, briefing, page);
    const auto target = listedName(mention.target, page.prompt.targets);
    if (!candidate) {
      ++usage.invalidMethods;
      suspects.emplace_back(lastName(bareName(mention.candidate)));
    } else if (needsTarget && !target) {
      const std::string name = bareName(mention.target);
      ++(known.isClass(name) ? usage.infeasibleTargets : usage.unknownClasses);
      suspects.emplace_back(lastName(name));
      // The model wanted it moved, so it has not passed it over.
      std::erase(ballot.seen, page.candidates[*candidate]);
    } else {
      Pick pick{.candidate = page.candidates[*candidate],
                .target = target ? page.classes[*target] : 0,
                .accept = mention.accept.value_or(0),
                .reason = mention.reason,
                .name = mention.name};
      if (sameChoiceIn(ballot.picks, pick) == nullptr) ballot.picks.push_back(std::move(pick));
    }
  }
  if (ballot.picks.empty() && !mentions.empty()) return std::nullopt;
  for (Pick& pick : ballot.picks) {
    pick.reason = checkedProse(pick.reason, known, suspects);
    if (!contains(ballot.seen, pick.candidate)) ballot.seen.push_back(pick.candidate);
  }
  return ballot;
}

Opinion opinionFrom(std::span<const Ballot> ballots) {
  std::map<std::size_t, double> voters;
  std::vector<Pick> sums;
  for (const Ballot& ballot : ballots) {
    for (const std::size_t candidate : ballot.seen) ++voters[candidate];
    for (const Pick& pick : ballot.picks) {
      if (Pick* sum = sameChoiceIn(sums, pick)) {
        sum->accept += pick.accept;
        if (sum->reason.empty()) sum->reason = pick.reason;
      } else {
        sums.push_back(pick);
      }
    }
  }
  for (Pick& sum : sums) sum.accept /= voters.at(sum.candidate);
  std::ranges::stable_sort(sums, std::greater(), &Pick::accept);

  Opinion opinion;
  for (Pick& pick : sums) {
    if (voters.erase(pick.candidate) == 1) opinion.picks.push_back(std::move(pick));
  }
  for (const auto& [candidate, count] : voters) opinion.passedOver.push_back(candidate);
  return opinion;
}

}  // namespace rehome
