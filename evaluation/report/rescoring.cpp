#include "evaluation/report/rescoring.h"

#include <algorithm>

namespace rehome {

Rescored rescore(const std::vector<ObservedMethod>& methods, const Model& model,
                 Retrieval retrieval) {
  Rescored result;
  std::vector<ScoredChoice> choices;
  for (const ObservedMethod& method : methods) {
    std::vector<ScoredChoice> targets;
    for (const ObservedTarget& target : method.targets) {
      if (target.isOnlyNear && retrieval == Retrieval::StructuralOnly) continue;
      targets.push_back({model.logOdds(target.signals), target.isTrue});
      if (target.isTrue) result.trueConfidence = probabilityOf(targets.back().score);
    }
    if (targets.empty()) continue;
    const double best = std::ranges::max(targets, {}, &ScoredChoice::score).score;
    choices.push_back({best, method.isTrue});
    result.confidences.push_back(probabilityOf(best));
    if (method.isTrue) result.target = rankAmong(targets);
  }
  result.method = rankAmong(choices);
  std::sort(result.confidences.rbegin(), result.confidences.rend());
  return result;
}

}  // namespace rehome
