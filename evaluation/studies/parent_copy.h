// An old commit on the disk, made to parse without running its build.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/git/git.h"

namespace rehome {

/// What a repository's build would have provided. docs/evaluation.md has the format.
struct BuildHints {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::vector<std::string> flags;
  std::vector<std::string> skipped;  ///< Glob patterns of files that are left out of the copy.
  Pairs values;                      ///< For templates, by a glob of the variable's name.
  Pairs folders;                     ///< Where the headers from a folder's templates go.
  Pairs headers;                     ///< Further files, with their texts.
};

/// None if the file has no entry for the repository. Throws Error.
BuildHints readBuildHints(const Path& file, const std::string& repo);

/// Writes the revision's C++, and a header for each template such as config.h.in.
void copyParent(const Repository& repository, const std::string& revision, const BuildHints& hints,
                const Path& folder);

/// The -std flags to try on code of that day, the likeliest first.
std::vector<std::string> standardsOf(const std::string& date);

}  // namespace rehome
