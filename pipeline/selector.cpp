#include "pipeline/selector.h"

#include <algorithm>
#include <utility>

#include "detect/move/model.h"
#include "pipeline/model/opinion.h"
#include "support/archive.h"
#include "support/collections.h"

namespace rehome {
namespace {

// A project has thousands of weak extractions and hints. Below this share of the threshold, no
// tokens are spent on them.
constexpr double kWorthAsking = 0.5;
// Every edit shifts a score a little. To cross the threshold by less than this, in log-odds, is no
// news.
constexpr double kClearRise = 1.0;

}  // namespace

std::vector<Finding> Selector::choose(Rivals rivals) {
  if (search_.isCheck()) keepNews(rivals);
  dropDismissed(rivals);
  std::optional<Briefing> briefing = briefingOf(rivals);
  if (gathered_) {
    if (briefing) gathered_->push_back(std::move(*briefing));
    return {};
  }
  if (const Opinion* opinion = briefing ? lookUp(opinions_, hashOf(encode(*briefing))) : nullptr)
    heed(*opinion, *briefing, rivals.findings);

  std::vector<Finding> chosen;
  for (Finding& finding : rivals.findings) {
    if (chosen.size() == rivals.mostShown) break;
    if (fitsAfter(finding, chosen, rivals)) chosen.push_back(std::move(finding));
  }
  return chosen;
}

Selector::Selector(const Search& search, std::vector<Dismissal> dismissals, Session& session)
    : search_(search),
      dismissals_(std::move(dismissals)),
      threshold_(session.settings().threshold),
      top_(session.settings().top),
      advisor_(session.advisor()),
      hasModel_(advisor_ != nullptr) {}

std::vector<Briefing> Selector::briefingsOf(const Find& find) const {
  Selector gatherer = *this;
  gatherer.hasModel_ = true;
  std::vector<Briefing>& gathered = gatherer.gathered_.emplace();
  find(gatherer);
  return std::move(gathered);
}

void Selector::consultModel(const Find& find) {
  if (advisor_ == nullptr) return;
  const std::vector<Briefing> briefings = briefingsOf(find);
  std::vector<Opinion> opinions = advisor_->judge(briefings);
  for (std::size_t i = 0; i < briefings.size(); ++i)
    opinions_[hashOf(encode(briefings[i]))] = std::move(opinions[i]);
}

bool Selector::hasChance(const Finding& finding) const {
  return reaches(finding, hasModel_ ? threshold_ * kWorthAsking : threshold_);
}

bool Selector::reaches(const Finding& finding, double threshold) const {
  return search_.all ||
         (!finding.isBlocked && reachesThreshold(probabilityOf(finding.logOdds), threshold));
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
  if (!hasModel_ || !rivals.briefsWeakOnes)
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

std::optional<Briefing> Selector::briefingOf(const Rivals& rivals) const {
  // More would not fit in a reply.
  constexpr std::size_t kMostPicks = 8;
  const auto briefed =
      std::span(rivals.findings).first(std::min(rivals.mostBriefed, rivals.findings.size()));
  const bool isWorthAsking =
      anyOf(briefed, [&](const Finding& one) { return rivals.briefsWeakOnes || hasChance(one); });
  if (!hasModel_ || !rivals.brief || !isWorthAsking) return std::nullopt;
  Briefing briefing = rivals.brief(briefed);
  briefing.mostPicks = std::clamp(top_, briefing.mostPicks, kMostPicks);
  for (const Finding& finding : briefed)
    briefing.promise = std::max(briefing.promise, probabilityOf(finding.logOdds));
  return briefing;
}

bool reachesThreshold(double confidence, double threshold) {
  // A model's round figure may equal the threshold, and must survive the way through log-odds.
  constexpr double kRounding = 1e-9;
  return confidence + kRounding >= threshold;
}

Trend trendOf(Standing now, Standing before, double threshold) {
  const bool hasGrown = now.extent > before.extent;
  if (probabilityOf(before.logOdds) >= threshold) return hasGrown ? Trend::Worsened : Trend::Steady;
  return hasGrown || now.logOdds >= before.logOdds + kClearRise ? Trend::Introduced : Trend::Steady;
}

void Finding::annotate(Suggestion& suggestion) const {
  suggestion.confidence = probabilityOf(logOdds);
  suggestion.trend = trend;
  if (!pick) return;
  suggestion.modelReason = pick->reason;
  suggestion.modelAccept = pick->accept;
}

}  // namespace rehome
