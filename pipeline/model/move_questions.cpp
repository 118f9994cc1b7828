#include "pipeline/model/move_questions.h"

#include "pipeline/model/offers.h"
#include "pipeline/model/opinions.h"
#include "support/collections.h"

namespace rehome {

std::optional<Opinion> askWhichMethods(std::span<const Finding> findings,
                                       const std::vector<Candidate>& candidates, Session& session) {
  MethodQuestion question{hostOffer(candidates[findings.front().index])};
  for (const Finding& finding : findings)
    question.methods.push_back(methodOffer(candidates[finding.index], session.index().sources()));
  numberNamesakes(question.methods);
  return session.advisor()->rankMethods(question);
}

bool askWhichTarget(Finding& finding, Candidate& candidate, Session& session) {
  constexpr std::size_t kOfferedTargets = 5;
  keepFirst(candidate.targets, kOfferedTargets);
  TargetQuestion question{hostOffer(candidate), methodOffer(candidate, session.index().sources())};
  question.method.evidence.clear();
  for (const ScoredTarget& target : candidate.targets) {
    question.targets.push_back(
        classOffer(*target.target.known, reasonFor(candidate, target), target.targetMembers));
  }
  numberNamesakes(question.targets);
  const auto opinion = session.advisor()->rankTargets(question);
  if (!opinion) return true;
  if (opinion->empty()) {
    finding.logOdds += kPassedOverByModel;
    finding.pick = {};
    return false;
  }
  // The confidence rests on the evidence for the target that is shown, whoever chose it.
  const Pick& best = opinion->front();
  finding.logOdds -= candidate.targets.front().logOdds - candidate.targets[best.offer].logOdds;
  if (best.offer != 0 || !best.reason.empty()) finding.pick.reason = best.reason;
  reorder(candidate.targets, *opinion, 0);
  return true;
}

}  // namespace rehome
