#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "index/project/compile_database.h"
#include "index/project/include_graph.h"
#include "index/project/reach.h"

namespace rehome {

/// The project's translation units, and for each file the one unit whose parse gives its facts.
/// That choice rests on the catalogue alone, so facts never depend on what was parsed before.
class Units {
 public:
  explicit Units(const Reach::Project& project);

  /// Made on first use, since it reads files beyond the catalogue.
  const Reach& reach() const;
  bool hasReach() const { return reach_.has_value(); }
  const std::deque<Unit>& all() const { return units_; }
  /// Null for a file outside the catalogue.
  const Unit* homeOf(const std::string& file) const;
  /// The files whose home the unit is.
  const std::vector<std::string>& filesOf(const Unit& unit) const;
  /// Every listed unit that is the file or includes it, under each of its sets of flags.
  std::vector<const Unit*> including(const std::string& file) const;
  /// The same, with the units whose text does not tell what they include.
  std::vector<const Unit*> possiblyIncluding(const std::string& file) const;
  /// The oldest C++, such as 11 or 20, as which the build compiles the file.
  int standardOf(const std::string& file) const;
  /// The libraries and programs that the file's code is built into, where the database tells.
  std::vector<std::string> productsOf(const std::string& file) const;
  /// True if either source file can be sure to link against what the other defines.
  bool areBuiltAlike(const std::string& file, const std::string& other) const;

 private:
  const Unit* chooseHome(const CatalogueFile& file) const;
  std::vector<const Unit*> listedAmong(const std::set<std::string>& files) const;

  Reach::Project project_;
  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  std::deque<Unit> units_;
  std::map<std::string, std::vector<const Unit*>> listed_;
  std::map<std::string, const Unit*> homes_;
  std::map<const Unit*, std::vector<std::string>> files_;
  mutable std::map<std::string, int> standards_;
  mutable std::optional<Reach> reach_;
};

}  // namespace rehome
