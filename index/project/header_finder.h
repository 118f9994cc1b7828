#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "index/syntax/header_names.h"
#include "support/os/files.h"

namespace rehome {

/// Looks for headers on the disk, in the search folders of all units together.
class HeaderFinder {
 public:
  /// The folders are absolute, or relative to the root.
  HeaderFinder(const Path& root, const std::set<std::string>& searchFolders);

  /// Every file that the name may stand for in a file of that folder. Links are not resolved.
  std::vector<Path> find(const HeaderName& header, const Path& folder);

 private:
  const std::vector<Path>& inSearchFolders(const std::string& name);

  /// For "sys", the search folders that have an entry of that name. All have "." and "..".
  std::multimap<std::string, Path> foldersWith_;
  std::map<std::string, std::vector<Path>> found_;
};

}  // namespace rehome
