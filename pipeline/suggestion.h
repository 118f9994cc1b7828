// What every kind of suggestion looks like to a front end. It holds no pointer, so it outlives the
// session that found it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "detect/acceptance.h"
#include "index/facts.h"
#include "static_checks/move/routes.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

/// The kind that is sought unless the user names others.
constexpr std::string_view kDefaultKind = "move-method";

/// What a suggestion says in place of a name that the user must give.
constexpr std::string_view kAskedName = "NAME";

/// What a change does to a finding, from the least news to the most.
enum class Trend : std::uint8_t { Steady, Worsened, Introduced };

struct SuggestedTarget {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  RouteKind route = RouteKind::Static;
  std::string via;
  double score = 0;
  NamedSignals signals;
};

struct FileLines {
  std::string file;
  LineRange lines;
};

/// The names under which the user's dismissals and ratings are stored.
struct FeedbackKeys {
  std::string dismissal;  ///< Such as "extract-method:shop::Order::total() const".
  /// A less exact key that stored dismissals may hold; empty if there is none.
  std::string formerDismissal;
  std::string rating;
};

/// The method that moves, and its classes by the places of their names.
struct MoveSubject {
  Symbol method;
  std::optional<Place> host;  ///< Nothing for a free function.
  Place target;
};

struct Suggestion {
  std::string id;
  std::string kind;
  std::string method;
  std::string host;
  std::string signature;  ///< Of the function; for a hint, of all that it concerns.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t lastLine = 0;        ///< Of the definition, or of the first location.
  std::vector<FileLines> locations;  ///< Empty where it concerns a whole function.

  // Code in the two phrases stands in backquotes.
  std::string action;   ///< Such as "extract `addTax` from `Order::total`".
  std::string outcome;  ///< Such as "lines 20-27 become a private method".
  std::string name;     ///< Proposed for what the edit declares, if it declares something new.
  /// No good name could be derived. The phrases then say NAME, and `name` is only a stand-in.
  bool needsName = false;
  std::vector<SuggestedTarget> targets;  ///< Best first; `apply` speaks of the first.
  std::vector<std::string> with;         ///< The other members that the same edit moves.

  double confidence = 0;
  NamedSignals signals;  ///< What the confidence rests on. Those of a move are its target's.
  std::string reason;
  std::string modelReason;            ///< A language model's prose, to be labelled as such.
  std::optional<double> modelAccept;  ///< Its own figure, if it picked this.
  Applicability apply = Applicability::Unchecked;
  Refusals obstacles;
  bool isListedLast = false;   ///< After all others, whatever its confidence.
  std::optional<Trend> trend;  ///< Only from a check.
  FeedbackKeys keys;
  std::optional<int> rating;  ///< The user's.

  // What its kind plans the edit from, beyond the above.
  std::optional<MoveSubject> move;
  Smell smell;

  /// Also in the two phrases.
  void rename(const std::string& newName);
  void askForName();

  bool canBeApplied() const {
    return apply == Applicability::Automatic || apply == Applicability::NeedsWidening;
  }
};

}  // namespace rehome
