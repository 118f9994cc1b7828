#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/index.h"

namespace rehome {

/// What an index was made from: the project's sources, its settings and its compile commands.
class ProjectSnapshot {
 public:
  explicit ProjectSnapshot(const Index& index);

  /// Those that have been edited, created or deleted since.
  std::vector<std::string> changedFiles() const;

 private:
  Hash contentOf(const std::string& path) const;

  Path root_;
  std::map<std::string, Hash> contents_;  ///< 0 for a file that does not exist.
};

}  // namespace rehome
