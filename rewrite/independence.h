// Plans that were made on the same code can be carried out as one, if neither needs to know of the
// other. `apply ID ID ...` then parses that code once, and not once for each edit.
#pragma once

#include <set>
#include <string>

#include "index/catalogue/catalogue.h"
#include "rewrite/plan.h"

namespace rehome {

class IndependentPlans {
 public:
  IndependentPlans(const Catalogue& catalogue, const Sources& sources)
      : catalogue_(catalogue), sources_(sources) {}

  /// Adds the plan if it only concerns functions, edits none that an earlier one does, and neither
  /// of them writes a name that the other declares or moves.
  bool tryToAdd(Plan plan);
  const Plan& together() const { return together_; }

 private:
  struct Footprint {
    std::set<Place> functions;       ///< Those that it edits.
    std::set<std::string> declared;  ///< New names, and those that get a new declaration.
    std::set<std::string> written;   ///< All the names in its new text.
    std::set<std::string> files;
    std::set<std::string> relabelled;  ///< The files that gain or lose a `private:` or a friend.
    /// The files that gain an #include or lose code, which a later plan would sort or tidy.
    std::set<std::string> rearranged;
  };

  Footprint footprintOf(const Plan& plan) const;

  const Catalogue& catalogue_;
  const Sources& sources_;
  Plan together_;
  Footprint footprint_;
};

}  // namespace rehome
