// A database that was written in a container, on another machine or in another checkout names the
// project's files by the paths that they had there.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

struct MovedFolder {
  Path from;
  Path to;
};

class Relocation {
 public:
  Relocation() = default;
  /// The first that leads to an existing file wins.
  explicit Relocation(std::vector<MovedFolder> moves) : moves_(std::move(moves)) {}

  /// A path stays as it is if nothing exists at its new place, as with a header that only the other
  /// checkout has generated.
  Path operator()(const Path& absolute) const;

 private:
  std::vector<MovedFolder> moves_;
};

/// A path as a command in that folder means it. `C:\a\b` becomes /C:/a/b.
Path resolveIn(const Path& directory, const std::string& path);

/// Where the root was when a database listed these sources. Nothing if one lies under the root, or
/// if no folder holds mostly the same files.
std::optional<Path> formerRoot(const std::vector<Path>& sources, const Path& root);

}  // namespace rehome
