#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "static_checks/move/routes.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

constexpr std::string_view kMoveMethod = "move-method";

/// What a change does to a misplacement, from the least news to the most.
enum class Trend : std::uint8_t { Steady, Worsened, Introduced };

struct SuggestedTarget {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  RouteKind route = RouteKind::Static;
  std::string via;
  double score = 0;
};

struct FileLines {
  std::string file;
  LineRange lines;
};

struct Suggestion {
  std::string id;
  std::string kind{kMoveMethod};
  std::string method;
  std::string host;
  std::string file;
  std::uint32_t line = 0;
  double confidence = 0;
  std::string reason;
  std::string modelReason;  ///< A language model's prose, to be labelled as such.
  Applicability apply = Applicability::Unchecked;
  Refusals obstacles;
  std::vector<SuggestedTarget> targets;  ///< Best first; `apply` speaks of the first.
  std::string signature;
  std::uint32_t lastLine = 0;     ///< Of the definition, or of the first location.
  std::optional<Trend> trend;     ///< Only from a check.
  std::optional<int> rating;      ///< The user's.
  std::vector<std::string> with;  ///< The other members that the same edit moves.

  // For every kind but move-method. Code in the two phrases stands in backquotes.
  std::string name;  ///< Proposed for what the edit declares.
  std::vector<FileLines> locations;
  std::string action;   ///< Such as "extract `addTax` from `Order::total`".
  std::string outcome;  ///< Such as "lines 20-27 become a private method".
  Smell smell;          ///< Only of a hint.

  /// Also in the two phrases.
  void rename(const std::string& newName);
  bool isMove() const { return kind == kMoveMethod; }
  /// A dismissal holds for one function and one kind.
  std::string dismissalKey() const { return isMove() ? signature : kind + ":" + signature; }

  bool canBeApplied() const {
    return apply == Applicability::Automatic || apply == Applicability::NeedsWidening;
  }
};

}  // namespace rehome
