#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/index.h"

namespace rehome {

/// What an index was made from: the project's sources, its settings and its compile commands.
class ProjectSnapshot {
 public:
  /// The form in which one is stored.
  struct Record {
    std::vector<std::string> paths;
    std::vector<Hash> contents;
    bool hasUnparsedFiles = false;
  };

  explicit ProjectSnapshot(const Index& index);
  ProjectSnapshot(Path root, const Record& record);

  Record record() const;

  /// Adds the files beyond the catalogue, if the session has read them.
  ProjectSnapshot withUnparsedFiles(const Units& units) const;

  /// Those that have been edited, created or deleted since.
  std::vector<std::string> changedFiles() const;

 private:
  Hash contentOf(const std::string& path) const;

  Path root_;
  std::map<std::string, Hash> contents_;  ///< 0 for a file that does not exist.
  bool hasUnparsedFiles_ = false;
};

}  // namespace rehome
