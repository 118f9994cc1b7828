// What a folder says of itself in its licence file, its changelog and its CMakeLists.txt.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "index/catalogue/notice.h"
#include "index/project/project_files.h"

namespace rehome {

struct ProjectPapers {
  Notice notice;
  std::string name;  ///< From CMake's `project(NAME VERSION 1.2)`.
  std::string version;
  bool hasLicenceFile = false;
  bool hasChangelog = false;

  /// Many projects call `project()` in each of their own folders, so that alone is not enough.
  bool isReleasedApartFrom(const ProjectPapers& root) const;
};

/// The root is "".
using PapersByFolder = std::map<std::string, ProjectPapers, std::less<>>;

PapersByFolder papersByFolder(const Path& root, const ProjectFiles& listed);

}  // namespace rehome
