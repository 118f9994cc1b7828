#include "pipeline/selector.h"

#include <algorithm>
#include <utility>

#include "detect/move/model.h"
#include "pipeline/model/opinions.h"
#include "support/collections.h"

namespace rehome {
namespace {

// Below this share of the threshold, not even a model's vote could lift a finding over it.
constexpr double kWorthAsking = 0.5;
// Every edit shifts a score a little. To cross the threshold by less than this, in log-odds, is no
// news.
constexpr double kClearRise = 1.0;

}  // namespace

std::vector<Finding> Selector::choose(Rivals rivals) {
  if (search_.isCheck()) keepNews(rivals);
  dropDismissed(rivals);
  const bool asks = hasModel_ && rivals.ask && anyOf(rivals.findings, [&](const Finding& finding) {
                      return rivals.isNamedByUser || hasChance(finding);
                    });
  if (asks) consultModel(rivals);

  std::vector<Finding> chosen;
  for (Finding& finding : rivals.findings) {
    if (chosen.size() == rivals.mostShown) break;
    if (!fitsAfter(finding, chosen, rivals)) continue;
    const bool isConfirmed = !asks || !rivals.confirm || rivals.confirm(finding);
    if (search_.all || (isConfirmed && reaches(finding, threshold_)))
      chosen.push_back(std::move(finding));
  }
  return chosen;
}

Selector::Selector(const Search& search, std::vector<Dismissal> dismissals, Session& session)
    : search_(search),
      dismissals_(std::move(dismissals)),
      threshold_(session.settings().threshold),
      hasModel_(session.advisor() != nullptr) {}

bool Selector::hasChance(const Finding& finding) const {
  return reaches(finding, hasModel_ ? threshold_ * kWorthAsking : threshold_);
}

bool Selector::reaches(const Finding& finding, double threshold) const {
  return search_.all || (!finding.isBlocked && probabilityOf(finding.logOdds) >= threshold);
}

bool Selector::fitsAfter(const Finding& finding, const std::vector<Finding>& better,
                         const Rivals& rivals) const {
  if (!reaches(finding, threshold_)) return false;
  return search_.all || !rivals.conflicts ||
         !anyOf(better, [&](const Finding& one) { return rivals.conflicts(finding, one); });
}

/// The threshold comes first, because each comparison parses the earlier code. A merge introduces
/// only what none of its sides had.
void Selector::keepNews(Rivals& rivals) const {
  std::erase_if(rivals.findings, [&](const Finding& one) { return !reaches(one, threshold_); });
  for (Finding& finding : rivals.findings) {
    Trend trend = Trend::Introduced;
    for (EarlierVersion* version : search_.earlier) {
      for (const Standing before : rivals.formerly(finding, *version))
        trend = std::min(trend, trendOf({finding.logOdds, finding.extent}, before, threshold_));
    }
    finding.trend = trend;
  }
  std::erase_if(rivals.findings, [](const Finding& one) { return one.trend == Trend::Steady; });
}

void Selector::dropDismissed(Rivals& rivals) {
  std::vector<Finding> missed;
  std::erase_if(rivals.findings, [&](const Finding& finding) {
    const bool isDismissed =
        anyOf(dismissals_, [&](const Dismissal& one) { return one.covers(finding.keys); });
    if (isDismissed && fitsAfter(finding, missed, rivals)) missed.push_back(finding);
    return isDismissed;
  });
  dismissed_ += missed.size();
}

/// If the model fails, nothing changes.
void Selector::consultModel(Rivals& rivals) const {
  std::vector<Finding>& findings = rivals.findings;
  const auto opinion =
      rivals.ask(std::span(findings).first(std::min(rivals.mostOffered, findings.size())));
  if (!opinion) return;
  for (const Pick& pick : *opinion) findings[pick.offer].pick = pick;
  reorder(findings, *opinion, kPickedByModel);
  if (!search_.all) keepFirst(findings, opinion->size());
}

Trend trendOf(Standing now, Standing before, double threshold) {
  const bool hasGrown = now.extent > before.extent;
  if (probabilityOf(before.logOdds) >= threshold) return hasGrown ? Trend::Worsened : Trend::Steady;
  return hasGrown || now.logOdds >= before.logOdds + kClearRise ? Trend::Introduced : Trend::Steady;
}

void Finding::annotate(Suggestion& suggestion) const {
  suggestion.confidence = probabilityOf(logOdds);
  suggestion.modelReason = pick.reason;
  suggestion.trend = trend;
}

}  // namespace rehome
