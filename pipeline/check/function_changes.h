// Which functions a change touches, and what each was before. It reads tokens and parses nothing.
#pragma once

#include <compare>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "index/sources.h"

namespace rehome {

struct DefinitionPlace {
  std::string file;
  Offset offset = 0;  ///< Of the name.

  auto operator<=>(const DefinitionPlace&) const = default;
};

class FunctionChanges {
 public:
  FunctionChanges(const std::vector<std::string>& files, const Sources& before,
                  const Sources& after);

  /// The definitions that are new or edited. Comments, layout and a move to another file are no
  /// edits.
  std::set<DefinitionPlace> edited() const;
  /// The earlier version of an edited definition, even under another name or in another class.
  std::optional<DefinitionPlace> formerly(const DefinitionPlace& place) const;

 private:
  struct Definition {
    DefinitionPlace place;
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
