#include "pipeline/kinds/move/ranking.h"

#include <fmt/core.h>

#include "pipeline/model/opinions.h"
#include "static_checks/filter.h"

namespace rehome {
namespace {

// Below this share of the threshold, not even a model's vote could lift a candidate over it.
constexpr double kWorthAsking = 0.5;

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

std::vector<Candidate> select(std::vector<Candidate> candidates, const Host& host, bool all,
                              Session& session) {
  const Settings& settings = session.settings();
  const auto passes = [&](const Candidate& one, double share) {
    return all || probabilityOf(one.logOdds) >= settings.threshold * share;
  };
  const bool asks = session.advisor() != nullptr && !candidates.empty() &&
                    (host.isNamed || passes(candidates.front(), kWorthAsking));
  if (asks) critique(candidates, all, session);
  std::vector<Candidate> selected;
  for (Candidate& candidate : candidates) {
    if (selected.size() == settings.top || !passes(candidate, 1)) break;
    const bool wanted = !asks || chooseTarget(candidate, session);
    if (all || (wanted && passes(candidate, 1))) selected.push_back(std::move(candidate));
  }
  return selected;
}

}  // namespace rehome
