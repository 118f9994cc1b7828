// Which functions a change touches, and what each was before. It reads tokens and parses nothing.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "index/sources.h"
#include "support/place.h"

namespace rehome {

/// A definition is known by the place of its name.
class FunctionChanges {
 public:
  FunctionChanges(const std::vector<std::string>& files, const Sources& before,
                  const Sources& after);

  /// The definitions that are new or edited. Comments, layout and a move to another file are no
  /// edits.
  std::set<Place> edited() const;
  /// The earlier version of an edited definition, even under another name or in another class.
  std::optional<Place> formerly(const Place& place) const;

 private:
  struct Definition {
    Place place;
    std::string name;  ///< With its scope.
    Hash tokens = 0;
    Hash skeleton = 0;                     ///< Of its tokens with all names alike.
    std::vector<std::string> identifiers;  ///< Sorted.
  };

  static std::vector<Definition> definitionsIn(const std::vector<std::string>& files,
                                               const Sources& sources);
  static double likeness(const Definition& a, const Definition& b);

  std::vector<Definition> gone_;
  std::vector<Definition> fresh_;
};

}  // namespace rehome
