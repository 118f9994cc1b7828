#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/sources.h"
#include "support/os/workers.h"

namespace rehome {

/// A cache outside the root, for a temporary checkout of a revision, so that it outlives the
/// checkout.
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
  std::vector<std::string> excluded;  ///< As the lines of a .gitignore.
  WorkerLimits workers;
  std::optional<RevisionCache> revisionCache;
  /// If the root is a copy of a project: the original's root, whose compile commands are used.
  std::optional<Path> original;
  /// Texts to read in place of the files, such as the result of an edit that is not written yet. A
  /// second edit that is planned on them is valid only once the first is written.
  Overlay overlay;
  /// Also read each function's statements (body_facts.h). Such facts have cache entries of their
  /// own.
  bool readsBodies = false;
  /// A source that will be parsed again and again, and so gets all its headers precompiled.
  std::string editedSource;
  /// The limit on the store and the precompiled headers together.
  std::size_t cacheMebibytes = 2048;
};

}  // namespace rehome
