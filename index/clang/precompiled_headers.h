#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/facts.h"
#include "index/index_options.h"
#include "index/project/units.h"
#include "support/hash.h"

namespace rehome {

/// The time of its note tells when a precompiled header was last used. Its own time must stay,
/// because those that rest on it record it.
void markAsUsed(const Path& note);

/// One precompiled set of outside headers for each group of units with the same flags. Its content
/// follows from the catalogue, so a unit parses the same way whichever question asks for it.
class PrecompiledHeaders {
 public:
  PrecompiledHeaders(const Units& units, const Catalogue& catalogue, const IncludeGraph& graph,
                     const IndexOptions& options, const Path& cacheFolder);

  /// Builds those that the units need and that do not exist yet.
  void prepare(const std::vector<const Unit*>& units, const Reporter& reporter);
  std::optional<Path> fileFor(const Unit& unit) const;
  /// What a parse on top of that file depends on without reading it.
  std::vector<Dependency> dependenciesFor(const Unit& unit) const;

 private:
  struct Group {
    Unit model;
    std::vector<const Unit*> members;
    std::vector<std::string> headers;
    Path file;
    std::vector<Dependency> dependencies;
  };

  Unit modelOf(const Unit& unit) const;
  void chooseHeaders(Group& group) const;
  /// Takes the dependencies from an earlier run's note. If that is stale, removes the file instead.
  bool reuseIfCurrent(Group& group) const;
  void removeOutdated(const Group& group) const;

  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  const IndexOptions& options_;
  bool isShared_;  ///< From a folder that other projects share, nothing is removed.
  Path folder_;
  std::map<Hash, Group> groups_;
  std::map<const Unit*, Group*> groupOf_;
};

}  // namespace rehome
