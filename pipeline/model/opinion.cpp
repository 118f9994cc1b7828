#include "pipeline/model/opinion.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "detect/move/model.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr double kStaticShare = 0.2;
constexpr double kMostIfPassedOver = 0.1;
constexpr double kLeastDoubt = 0.01;
// A strong model hedges: it gives about 0.5 to many moves that developers went on to make, and to
// hardly any in classes that they left alone. In log-odds.
constexpr double kCautionAboutMoves = 0.5;

double logOddsOfChance(double chance) { return std::log(chance / (1 - chance)); }

}  // namespace

double logOddsIfPassedOver(double logOdds) {
  return logOddsOfChance(kMostIfPassedOver * probabilityOf(logOdds));
}

void heed(const Opinion& opinion, const Briefing& briefing, std::vector<Finding>& findings) {
  if (opinion.picks.empty() && opinion.passedOver.empty()) return;
  std::vector<Finding> judged;
  double ceiling = kMostIfPassedOver;
  for (const Pick& pick : opinion.picks) {
    Finding& finding = judged.emplace_back(findings[pick.candidate]);
    const double lift = kStaticShare * std::max(probabilityOf(finding.logOdds) - pick.accept, 0.0);
    finding.logOdds = logOddsOfChance(std::clamp(pick.accept + lift, kLeastDoubt, 1 - kLeastDoubt));
    if (briefing.subject == Briefing::Subject::Moves)
      finding.logOdds =
          std::min(finding.logOdds + kCautionAboutMoves, logOddsOfChance(1 - kLeastDoubt));
    finding.isBlocked = false;
    finding.pick = pick;
    ceiling = std::min(ceiling, probabilityOf(finding.logOdds));
  }
  // The findings beyond the briefed ones are weaker variants of those, and share their fate.
  const bool sawAll =
      opinion.picks.size() + opinion.passedOver.size() == briefing.candidates.size();
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (anyOf(opinion.picks, [&](const Pick& pick) { return pick.candidate == i; })) continue;
    Finding& finding = judged.emplace_back(findings[i]);
    if (sawAll || contains(opinion.passedOver, i))
      finding.logOdds = logOddsOfChance(ceiling * probabilityOf(finding.logOdds));
  }
  std::ranges::stable_sort(judged, std::greater(), &Finding::logOdds);
  findings = std::move(judged);
}

}  // namespace rehome
