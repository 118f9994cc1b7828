// From the terms of a line to its clauses, in which each referent has a role.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/chat/plain/terms.h"

namespace rehome::plain {

/// In "move a and b to C and call it d", a and b are referents, C is the target and d the name.
struct Clause {
  Terms terms;
  std::set<Cue> cues;
  Terms referents;
  Words excluded;  ///< As in "all but 3".
  std::string target;
  std::string name;
  std::string reason;  ///< What follows a dismissal, as it was typed.
  bool isNegated = false;
  /// It has no hedge, no typo and no word that was passed over.
  bool isCertain = true;

  bool has(Cue cue) const { return cues.contains(cue); }
  /// Of the terms with that cue.
  Words valuesOf(Cue cue) const;
};

/// "Apply 1 and 2, then run the tests" has two.
std::vector<Clause> clausesOf(const Terms& terms, std::string_view line);

}  // namespace rehome::plain
