// The two sides of a change, each as what it differs in from the files on the disk. So either side
// is analysed in place, with the build's own flags, generated headers and submodules.
#pragma once

#include <string>
#include <vector>

#include "index/index_options.h"
#include "index/sources.h"

namespace rehome {

/// With nothing set: all that the work tree holds and HEAD does not.
struct ChangeRequest {
  bool staged = false;
  std::string since;
  std::vector<std::string> paths;  ///< As typed. If there are any, only functions in them count.
};

struct ChangeBase {
  Overlay overlay;
  std::vector<std::string> changed;  ///< The C++ files that differ from the result.
};

struct ChangeSet {
  Overlay result;
  std::vector<ChangeBase> bases;  ///< One, or one for each side of a merge.
  /// The changed sources in a dialect that rehome does not parse. They are on neither side.
  std::vector<std::string> foreign;
  /// The named sources of which git does not say whether they changed, such as ignored ones.
  std::vector<std::string> unwatched;
};

/// Outside git, the named files count as wholly new. Throws Error.
ChangeSet readChangeSet(const IndexOptions& options, const ChangeRequest& request);

/// The top of the work tree. Throws Error if there is none.
Path requireWorkTree(const Path& root);

}  // namespace rehome
