#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/sources.h"
#include "support/os/workers.h"

namespace rehome {

/// For a tree that is a throw-away copy of one revision: where its outlines and facts outlive it.
struct RevisionCache {
  Path file;
  std::string revision;             ///< Facts of different revisions are kept side by side.
  std::optional<Path> precompiled;  ///< A folder for precompiled headers that copies share.
};

struct IndexOptions {
  Path root;
  std::optional<Path> database;
  std::vector<Path> furtherDatabases;  ///< Other configurations of the same project.
  std::vector<std::string> extraArguments;
  std::vector<std::string> excluded;
  WorkerLimits workers;
  std::optional<RevisionCache> revisionCache;
  /// For a copy of a project: the root whose compile commands it borrows.
  std::optional<Path> original;
  Overlay overlay;  ///< An edit that is planned on it can only follow the one that it stands for.
  bool readsBodies = false;  ///< Facts come with statements, and are cached apart.
};

}  // namespace rehome
