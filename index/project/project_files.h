// Which files belong to a project, and in what capacity.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "index/project/git_attributes.h"
#include "support/ignore_rules.h"
#include "support/os/files.h"
#include "support/reporter.h"

namespace rehome {

constexpr std::size_t kLargestFile = std::size_t{16} << 20;

enum class FileRole : std::uint8_t {
  Own,
  Test,
  Generated,
  Vendored,  ///< By its folder's name, or as a repository of its own.
  Borrowed,  ///< Another party's, by other evidence.
  Excluded,
};

/// Tests and borrowed code may be edited on request, though they are never suggested.
inline bool isEditable(FileRole role) {
  return role == FileRole::Own || role == FileRole::Test || role == FileRole::Borrowed;
}

/// "test code", "generated code" and so on.
std::string_view describe(FileRole role);

bool isCppSource(std::string_view path);
bool isCSource(std::string_view path);
bool hasHeaderSuffix(std::string_view path);
/// Of a file that is known to be code, true unless it is a source. A header may have any suffix.
bool isHeader(std::string_view path);
/// A source in a dialect that rehome does not parse, such as CUDA, Objective-C++ or a module.
bool isForeignSource(std::string_view path);
/// C, C++ and those dialects.
bool isCFamily(std::string_view path);
/// QML and Qt Designer's forms.
bool isQtForm(std::string_view path);
/// Prose, data and backups, which may quote code but are never compiled.
bool isNoCode(std::string_view path);
/// By its folder, a header that a library installs.
bool isInstalled(std::string_view path);
bool isBuildFolder(const Path& folder);

/// The nearest folder upward with .rehome.toml or .git, else the folder itself.
Path findRoot(const Path& start);

/// The root of the project that holds the path. That is the working folder's root, unless the path
/// lies outside it or in a project nested in it.
Path findRootFor(const Path& path);

/// What lies under the root, outside hidden and build folders. Paths are relative and sorted.
struct ProjectFiles {
  std::vector<std::string> sources;  ///< C and C++ sources and headers, by their suffixes.
  std::vector<std::string> others;
  std::vector<std::string> unreadableFolders;
};

ProjectFiles listFiles(const Path& root, const Reporter& reporter);
std::vector<std::string> listSourceFiles(const Path& root, const Reporter& reporter);

/// The role that the words of a file's path give it.
FileRole roleOfName(const std::string& path, const IgnoreRules& excluded);

/// Warns of each `exclude` pattern that was meant as an absolute path, and so excludes nothing.
void warnOfAbsolutePatterns(const std::vector<std::string>& excluded, const Path& root,
                            const Reporter& reporter);

/// Gives `roleOfName`, except that the files of a submodule or a nested clone are vendored, and
/// that .gitattributes has the last word on what is vendored or generated.
class FileRoles {
 public:
  FileRoles(Path root, const std::vector<std::string>& excluded)
      : root_(std::move(root)), excluded_(excluded), attributes_(root_) {}

  FileRole of(const std::string& path);
  /// True if .gitattributes says that the file is not vendored.
  bool isClaimed(const std::string& path) {
    return attributes_.valueOf(kVendoredAttribute, path) == false;
  }

 private:
  bool isInTestingLibrary(std::string_view path) const;
  bool isInAnotherRepository(std::string_view folder);

  Path root_;
  IgnoreRules excluded_;
  GitAttributes attributes_;
  std::map<std::string, bool, std::less<>> folders_;
};

/// The number of leading folders that two paths share.
std::size_t sharedFolders(std::string_view a, std::string_view b);

}  // namespace rehome
