#include "pipeline/model/opinions.h"

#include "pipeline/model/offers.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr std::size_t kShortlist = 15;
constexpr std::size_t kOfferedTargets = 5;
// What a model's word adds to, or takes from, the log-odds.
constexpr double kPicked = 1.0;
constexpr double kPassedOver = -2.0;

/// Puts the picks first, in the model's order, and hands out the scores so that they follow it.
template <class Scored>
void reorder(std::vector<Scored>& items, const Opinion& opinion, double pickedBonus) {
  std::vector<Scored> ordered;
  std::vector<double> scores;
  for (const Pick& pick : opinion) {
    ordered.push_back(items[pick.offer]);
    scores.push_back(ordered.back().logOdds + pickedBonus);
  }
  std::sort(scores.rbegin(), scores.rend());
  for (std::size_t i = 0; i < ordered.size(); ++i) ordered[i].logOdds = scores[i];
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (anyOf(opinion, [&](const Pick& pick) { return pick.offer == i; })) continue;
    items[i].logOdds += kPassedOver;
    if (!scores.empty()) items[i].logOdds = std::min(items[i].logOdds, scores.back());
    ordered.push_back(std::move(items[i]));
  }
  items = std::move(ordered);
}

}  // namespace

void critique(std::vector<Candidate>& candidates, bool keepRejected, Session& session) {
  CritiqueQuestion question{hostOffer(candidates.front())};
  for (const Candidate& candidate :
       std::span(candidates).first(std::min(kShortlist, candidates.size()))) {
    question.methods.push_back(methodOffer(candidate, session.index().sources()));
  }
  numberNamesakes(question.methods);
  const auto opinion = session.advisor()->critique(question);
  if (!opinion) return;
  for (const Pick& pick : *opinion) candidates[pick.offer].modelReason = pick.reason;
  reorder(candidates, *opinion, kPicked);
  if (!keepRejected) keepFirst(candidates, opinion->size());
}

bool chooseTarget(Candidate& candidate, Session& session) {
  keepFirst(candidate.targets, kOfferedTargets);
  ChoiceQuestion question{hostOffer(candidate), methodOffer(candidate, session.index().sources())};
  question.method.evidence.clear();
  for (const ScoredTarget& target : candidate.targets) {
    question.targets.push_back(
        classOffer(*target.target.known, reasonFor(candidate, target), target.targetMembers));
  }
  numberNamesakes(question.targets);
  const auto opinion = session.advisor()->choose(question);
  if (!opinion) return true;
  if (opinion->empty()) {
    candidate.logOdds += kPassedOver;
    candidate.modelReason.clear();
    return false;
  }
  // The confidence rests on the evidence for the target that is shown, whoever chose it.
  const std::size_t chosen = opinion->front().offer;
  candidate.logOdds -= candidate.targets.front().logOdds - candidate.targets[chosen].logOdds;
  if (chosen != 0 || !opinion->front().reason.empty())
    candidate.modelReason = opinion->front().reason;
  reorder(candidate.targets, *opinion, 0);
  return true;
}

}  // namespace rehome
