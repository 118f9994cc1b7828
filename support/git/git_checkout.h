// Reads what git knows about a work tree: the commits that it builds on, and its hooks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/git/git.h"

namespace rehome {

/// The top of the work tree that holds the folder. A submodule is a work tree of its own. It does
/// not need git.
std::optional<Path> workTreeAround(const Path& folder);

/// Every member throws Error where git's files cannot be read.
class Checkout {
 public:
  explicit Checkout(const Path& top) : repository_(top) {}

  const Repository& repository() const { return repository_; }

  /// Those of the next commit: none before the first one, and several during a merge.
  std::vector<std::string> parents() const;
  /// The commit at which HEAD's history leaves the revision's.
  std::string forkPoint(const std::string& revision) const;

  Path hooksFolder() const;

 private:
  Repository repository_;
};

}  // namespace rehome
