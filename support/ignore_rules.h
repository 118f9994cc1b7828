// Patterns of paths, as the lines of a .gitignore file at the project's root:
//
//   legacy/*          everything in that folder,
//   !legacy/keep.cpp  but for this file
//
// Two spellings that git lacks work too: `./src` for `/src`, and `src\gen` for `src/gen`.
//
// libgit2's ignore rules are not used, because they differ from git's: they drop `!b.cpp` after
// `a/*`, for one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rehome {

class IgnoreRules {
 public:
  explicit IgnoreRules(const std::vector<std::string>& patterns);

  /// True if the file, or a folder above it, is ignored. The path is relative to the root.
  bool ignores(std::string_view file) const;

 private:
  struct Rule {
    std::vector<std::string> parts;  ///< One glob for each name of a path, or `**` for any number.
    bool isNegated = false;
    bool needsFolder = false;
  };

  void add(std::string_view pattern);
  bool ignoresEntry(std::span<const std::string> names, bool isFolder) const;

  std::vector<Rule> rules_;
};

}  // namespace rehome
