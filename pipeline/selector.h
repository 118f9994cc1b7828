// Decides which findings the user sees, by the same rules for every kind of suggestion. In order:
// is it news (in a check), was it dismissed, what does the model think, and does it reach the
// threshold?
//
// With a model, a search runs twice. The first run only gathers the briefings, so that the model
// can be asked about all of them at once, and about the most promising first.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/feedback.h"
#include "pipeline/search.h"
#include "pipeline/session.h"
#include "support/hash.h"

namespace rehome {

bool reachesThreshold(double confidence, double threshold);

/// How bad a finding is, in one version of the code.
struct Standing {
  double logOdds = 0;
  std::ptrdiff_t extent = 0;  ///< Grows with the smell: a method's envy, or the number of copies.
};

/// `check`'s rule for what is news. A finding that did not exist before is always new.
Trend trendOf(Standing now, Standing before, double threshold);

/// A possible suggestion, reduced to what the rules need.
struct Finding {
  std::size_t index = 0;  ///< In the kind's own list.
  FeedbackKeys keys;
  double logOdds = 0;
  std::ptrdiff_t extent = 0;  ///< As in Standing.
  bool isBlocked = false;     ///< It is shown only with --all, or if a model picks it.

  // The selector fills in these.
  std::optional<Trend> trend;
  std::optional<Pick> pick;  ///< A model's.

  /// Copies the confidence, the trend and the model's word.
  void annotate(Suggestion& suggestion) const;
};

/// Findings that compete for a place, such as one class's methods or one function's fragments.
struct Rivals {
  std::vector<Finding> findings;  ///< Best first.
  std::size_t mostShown = std::numeric_limits<std::size_t>::max();
  /// The same finding in the code before a change; none if it did not exist.
  std::function<std::vector<Standing>(const Finding&, EarlierVersion&)> formerly;
  /// Optional: true if the first cannot be applied once the second is.
  std::function<bool(const Finding&, const Finding&)> conflicts;

  /// Optional: what a model is told about the findings. Its candidates must be in their order.
  std::function<Briefing(std::span<const Finding>)> brief;
  /// For findings that are variants of each other, of which a model needs only the best.
  std::size_t mostBriefed = std::numeric_limits<std::size_t>::max();
  bool briefsWeakOnes = false;  ///< A model is asked, however low the static scores are.
};

class Selector {
 public:
  Selector(const Search& search, std::vector<Dismissal> dismissals, Session& session);

  /// A search, which hands each group of its findings to the selector that it is given.
  using Find = std::function<void(Selector&)>;

  /// What a model would be told. Nothing is chosen meanwhile.
  std::vector<Briefing> briefingsOf(const Find& find) const;
  /// Has the session's model, if there is one, judge those briefings. `choose` then heeds it.
  void consultModel(const Find& find);

  /// Those to show, best first.
  std::vector<Finding> choose(Rivals rivals);

  bool hasModel() const { return hasModel_; }
  /// False if it is too weak to show or to ask a model about, so that costly work can be saved.
  bool hasChance(const Finding& finding) const;
  /// How many findings were left out only because they are dismissed.
  std::size_t dismissed() const { return dismissed_; }

 private:
  bool reaches(const Finding& finding, double threshold) const;
  void keepNews(Rivals& rivals) const;
  void dropDismissed(Rivals& rivals);
  std::optional<Briefing> briefingOf(const Rivals& rivals) const;
  bool fitsAfter(const Finding& finding, const std::vector<Finding>& better,
                 const Rivals& rivals) const;

  const Search& search_;
  std::vector<Dismissal> dismissals_;
  double threshold_;
  std::size_t top_;
  Advisor* advisor_;
  bool hasModel_;
  std::optional<std::vector<Briefing>> gathered_;  ///< Set during the first run.
  std::map<Hash, Opinion> opinions_;               ///< By the hash of the briefing.
  std::size_t dismissed_ = 0;
};

}  // namespace rehome
