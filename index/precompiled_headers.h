#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/units.h"
#include "support/hash.h"
#include "support/workers.h"

namespace rehome {

/// One precompiled set of outside headers for each group of units with the same flags. Its content
/// follows from the catalogue, so a unit parses the same way whichever question asks for it.
class PrecompiledHeaders {
 public:
  /// From a folder that other projects share, nothing is removed.
  PrecompiledHeaders(const Units& units, const Catalogue& catalogue, const IncludeGraph& graph,
                     Path root, Path folder, bool isShared);

  /// Builds those that the units need and that do not exist yet.
  void prepare(const std::vector<const Unit*>& units, const WorkerLimits& limits,
               const Reporter& reporter);
  std::optional<Path> fileFor(const Unit& unit) const;

 private:
  struct Group {
    Unit model;
    std::vector<const Unit*> members;
    std::vector<std::string> headers;
    Path file;
  };

  Unit modelOf(const Unit& unit) const;
  void chooseHeaders(Group& group) const;
  void removeOutdated(const Group& group) const;

  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  Path root_;
  Path folder_;
  bool isShared_;
  std::map<Hash, Group> groups_;
  std::map<const Unit*, Group*> groupOf_;
};

}  // namespace rehome
