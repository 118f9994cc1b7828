#include "pipeline/kinds/move/ranking.h"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/check/earlier_version.h"
#include "pipeline/lookup/lookup.h"
#include "pipeline/model/move_briefing.h"
#include "pipeline/model/opinion.h"
#include "static_checks/filter.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// How many more members of the target than of its own class the method uses.
std::ptrdiff_t envyOf(const ScoredTarget& target) {
  return std::ssize(target.targetMembers) - std::ssize(target.hostMembers);
}

/// How strongly the method was drawn to the same class before a change.
std::vector<Standing> formerPull(const Candidate& now, EarlierVersion& version) {
  const CatalogueFunction* function = version.formerly(*now.definition);
  if (function == nullptr) return {};
  Session& session = version.session();
  const Host host = hostOf(*function);
  const FactBase facts = session.index().factsOf(unitsOf(host, session.index()));
  const std::vector<Candidate> candidates = rankHost(host, facts, session).candidates;
  const Candidate* former =
      findIf(candidates, [&](const Candidate& one) { return defines(*one.definition, *function); });
  if (former == nullptr) return {};
  const std::string& name = now.targets.front().target.known->name;
  const ScoredTarget* target =
      findIf(former->targets, [&](const auto& one) { return one.target.known->name == name; });
  const bool mayBeRenamed = session.catalogue().classesNamed("::" + name).empty();
  if (target == nullptr && mayBeRenamed) target = &former->targets.front();
  if (target == nullptr) return {};
  return {{target->logOdds, envyOf(*target)}};
}

}  // namespace

HostRanking rankHost(const Host& host, const FactBase& facts, Session& session) {
  const Evidence evidence = session.evidence(facts);
  HostRanking ranking{definitionsOf(host, facts)};
  if (host.isNamed && ranking.definitions.empty() && !host.owner->functions.empty()) {
    session.reporter().warn(
        fmt::format("the flags in use compile no method of {}", host.owner->name));
  }
  for (const FunctionFacts* definition : ranking.definitions) {
    if (!isSelected(host, *definition, facts)) continue;
    ++ranking.considered;
    if (!whyFiltered(*definition, evidence, session.settings().ignored))
      ranking.movable.push_back(definition);
  }
  ranking.candidates = session.detector().rank(ranking.movable, ranking.definitions, evidence);
  return ranking;
}

std::vector<Finding> selectMoves(HostRanking& ranking, const Evidence& evidence, Selector& selector,
                                 Session& session) {
  std::vector<Candidate>& candidates = ranking.candidates;
  Classes listed;
  Rivals rivals{.mostShown = session.settings().top,
                .formerly =
                    [&](const Finding& finding, EarlierVersion& version) {
                      return formerPull(candidates[finding.index], version);
                    },
                .brief =
                    [&](std::span<const Finding> findings) {
                      std::vector<const Candidate*> briefed;
                      for (const Finding& finding : findings)
                        briefed.push_back(&candidates[finding.index]);
                      MoveBriefing made = briefMoves(briefed, evidence);
                      listed = std::move(made.classes);
                      return std::move(made.briefing);
                    },
                // The static score sees envy, and misses most other motives for a move.
                .briefsWeakOnes = true};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate = candidates[i];
    rivals.findings.push_back({.index = i,
                               .keys = {.dismissal = signatureOf(*candidate.method)},
                               .logOdds = candidate.logOdds,
                               .extent = envyOf(candidate.targets.front())});
  }
  std::vector<Finding> chosen = selector.choose(std::move(rivals));
  for (const Finding& finding : chosen) {
    Candidate& candidate = candidates[finding.index];
    if (finding.pick)
      candidate = aimedAt(*listed[finding.pick->target], candidate, ranking, evidence, session);
    // The first target's score is the confidence, and no other's is higher.
    for (ScoredTarget& target : candidate.targets) {
      if (finding.pick) target.logOdds = logOddsIfPassedOver(target.logOdds);
      target.logOdds = std::min(target.logOdds, finding.logOdds);
    }
    candidate.logOdds = candidate.targets.front().logOdds = finding.logOdds;
  }
  return chosen;
}

Candidate aimedAt(const CatalogueClass& target, Candidate candidate, const HostRanking& ranking,
                  const Evidence& evidence, Session& session) {
  const auto isIt = [&](const ScoredTarget& one) { return one.target.known == &target; };
  if (!anyOf(candidate.targets, isIt))
    candidate = session.detector()
                    .rank({candidate.definition}, ranking.definitions, evidence, &target)
                    .at(0);
  std::ranges::stable_partition(candidate.targets, isIt);
  candidate.logOdds = candidate.targets.front().logOdds;
  return candidate;
}

}  // namespace rehome
