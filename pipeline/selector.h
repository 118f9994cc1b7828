// Decides which findings the user sees, by the same rules for every kind of suggestion. In order:
// is it news (in a check), was it dismissed, what does the model think, and does it reach the
// threshold?
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/feedback.h"
#include "pipeline/search.h"
#include "pipeline/session.h"

namespace rehome {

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
  bool isBlocked = false;     ///< It is shown only with --all.

  // The selector fills in these.
  std::optional<Trend> trend;
  Pick pick;  ///< Its reason and name are empty unless a model picked it.

  /// Copies the confidence, the trend and the model's reason.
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

  /// Optional: has the model rank the findings, of which it is offered `mostOffered` at most.
  std::function<std::optional<Opinion>(std::span<const Finding>)> ask;
  std::size_t mostOffered = 0;
  bool isNamedByUser = false;  ///< Then the model is asked, however weak the findings are.
  /// Optional: a second question, about each one that is about to be shown. False rejects it.
  std::function<bool(Finding&)> confirm;
};

class Selector {
 public:
  Selector(const Search& search, std::vector<Dismissal> dismissals, Session& session);

  /// Those to show, best first.
  std::vector<Finding> choose(Rivals rivals);

  bool hasModel() const { return hasModel_; }
  /// False if not even a model's vote could show it, so that costly work on it can be saved.
  bool hasChance(const Finding& finding) const;
  /// How many findings were left out only because they are dismissed.
  std::size_t dismissed() const { return dismissed_; }

 private:
  bool reaches(const Finding& finding, double threshold) const;
  void keepNews(Rivals& rivals) const;
  void dropDismissed(Rivals& rivals);
  void consultModel(Rivals& rivals) const;
  bool fitsAfter(const Finding& finding, const std::vector<Finding>& better,
                 const Rivals& rivals) const;

  const Search& search_;
  std::vector<Dismissal> dismissals_;
  double threshold_;
  bool hasModel_;
  std::size_t dismissed_ = 0;
};

}  // namespace rehome
