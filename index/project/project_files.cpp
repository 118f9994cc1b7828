#include "index/project/project_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

std::string_view extensionOf(std::string_view path) {
  const auto dot = path.rfind('.');
  return dot == std::string_view::npos ? "" : path.substr(dot + 1);
}

bool existsAt(const Path& path) {
  std::error_code failure;
  return fs::exists(path, failure);
}

void walk(const Path& root, const Path& folder, const Reporter& reporter, ProjectFiles& found) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const Path& path = entry->path();
    const std::string name = path.filename();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    if (entry->is_symlink(ignored)) {
      // A target under the root is listed under its real name.
      if (isFile(path) && !liesUnder(realPath(path).native(), root.native()))
        found.others.push_back(relativeIfUnder(path, root));
    } else if (entry->is_directory(ignored)) {
      if (!isBuildFolder(path)) walk(root, path, reporter, found);
    } else {
      const bool isSource = isCppSource(name) || isCSource(name) || hasHeaderSuffix(name);
      (isSource ? found.sources : found.others).push_back(relativeIfUnder(path, root));
    }
  }
  if (!failure) return;
  reporter.warn(fmt::format("skipped {}: {}", printablePath(folder.string()), failure.message()));
  found.unreadableFolders.push_back(relativeIfUnder(folder, root));
}

bool namesTests(std::string_view name) {
  const auto words = wordsOf(name);
  const auto isTestWord = [](std::string_view word) {
    return isOneOf(word, {"test", "tests", "testing", "unittest", "unittests", "perftest",
                          "testutil", "testbed", "testsuite", "gtest", "mock", "mocks", "bench",
                          "benchmark", "benchmarks", "fuzz", "fuzzer", "fuzzers", "tst"});
  };
  return !words.empty() && (isTestWord(words.front()) || isTestWord(words.back()));
}

bool namesVendoredCode(std::string_view folder) {
  return isOneOf(join(wordsOf(folder), ""),
                 {"thirdparty", "rdparty", "vend", "vendor", "vendored", "extern", "external",
                  "externals", "deps", "subprojects", "bundled"});
}

bool namesGeneratedCode(std::string_view name) {
  return hasSubstring(name, ".pb.") || hasSubstring(name, ".tab.") || hasSubstring(name, ".yy.") ||
         hasSubstring(name, "generated.") || name.starts_with("moc_") || name.starts_with("qrc_");
}

FileRole roleOfOwnFile(std::string_view path) {
  if (namesGeneratedCode(fileNameOf(path))) return FileRole::Generated;
  return anyOf(split(folderOf(path), "/"), namesTests) || namesTests(stemOf(path)) ? FileRole::Test
                                                                                   : FileRole::Own;
}

/// True for `~/a`, `C:\a` and `/home/me/a`. False for `/src/a`, where the slash stands for the
/// root.
bool looksAbsolute(std::string_view pattern, const Path& root) {
  if (pattern.starts_with("~/") || pattern.find(":\\") == 1 || pattern.find(":/") == 1) return true;
  if (!pattern.starts_with('/')) return false;
  if (pattern.starts_with(root.native() + "/") && !existsAt(root / root.relative_path()))
    return true;
  // One name alone, such as `/tmp/`, more likely is a folder that the project may have one day.
  const std::vector<std::string_view> names = split(pattern.substr(1), "/");
  return names.size() > 1 && !names[1].empty() && !existsAt(root / names[0]) &&
         existsAt(Path("/") / names[0] / names[1]);
}

}  // namespace

std::string_view describe(FileRole role) {
  switch (role) {
    case FileRole::Own: return "the project's own code";
    case FileRole::Test: return "test code";
    case FileRole::Generated: return "generated code";
    case FileRole::Vendored: return "vendored code";
    case FileRole::Borrowed: return "another party's code";
    case FileRole::Excluded: return "excluded by the settings";
  }
  return "";
}

bool isCppSource(std::string_view path) {
  return extensionOf(path) == "C" ||
         isOneOf(toLower(extensionOf(path)), {"cpp", "cc", "cxx", "c++"});
}

bool isCSource(std::string_view path) { return extensionOf(path) == "c"; }

bool hasHeaderSuffix(std::string_view path) {
  return isOneOf(toLower(extensionOf(path)),
                 {"h", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "tcc", "txx", "inc", "def"});
}

bool isHeader(std::string_view path) {
  return !path.empty() && !isCppSource(path) && !isCSource(path) && !isForeignSource(path);
}

bool isForeignSource(std::string_view path) {
  return isOneOf(toLower(extensionOf(path)), {"cu", "hip", "mm", "m", "cppm", "ccm", "cxxm", "c++m",
                                              "ixx", "mpp", "mxx", "ino"});
}

bool isCFamily(std::string_view path) {
  return isCppSource(path) || isCSource(path) || hasHeaderSuffix(path) || isForeignSource(path) ||
         extensionOf(path) == "cuh";
}

bool isQtForm(std::string_view path) { return isOneOf(extensionOf(path), {"qml", "ui"}); }

bool isNoCode(std::string_view path) {
  static const auto suffixes = split(
      "md markdown mdx rst txt adoc asciidoc org tex texi dox html htm xml svg pdf ipynb json yml "
      "yaml toml csv log out patch diff orig rej bak old swp ii o a so gch pch png jpg",
      " ");
  const std::string name = toLower(fileNameOf(path));
  return contains(suffixes, extensionOf(name)) || name.ends_with('~') || name.ends_with('#') ||
         isOneOf(name, {"readme", "changelog", "changes", "news", "history", "install", "todo"});
}

bool isInstalled(std::string_view path) {
  return path.starts_with("include/") || hasSubstring(path, "/include/");
}

bool isBuildFolder(const Path& folder) {
  if (isOneOf(folder.filename().native(), {"CMakeFiles", "node_modules"})) return true;
  // A Python environment may hold rehome's own wheel, and so Clang's headers.
  if (isFile(folder / "pyvenv.cfg")) return true;
  // A build inside the sources leaves the same marks, but beside a CMakeLists.txt.
  return !isFile(folder / "CMakeLists.txt") &&
         (isFile(folder / "CMakeCache.txt") || isFile(folder / "CACHEDIR.TAG") ||
          isFolder(folder / "meson-private"));
}

Path findRoot(const Path& start) {
  for (Path folder = start;; folder = folder.parent_path()) {
    if (existsAt(folder / ".rehome.toml") || existsAt(folder / ".git")) return folder;
    if (folder == folder.parent_path()) return start;
  }
}

Path findRootFor(const Path& path) {
  Path usual = findRoot(realPath("."));
  const Path start = isFolder(path) ? realPath(path) : realPath(path).parent_path();
  const bool outside = !liesUnder(start.native(), usual.native());
  for (Path folder = start; folder != usual && folder != folder.parent_path();
       folder = folder.parent_path()) {
    if (existsAt(folder / ".rehome.toml")) return folder;
    if (outside && anyOf(std::array{".git", "compile_commands.json", "build/compile_commands.json",
                                    "compile_flags.txt"},
                         [&](const char* mark) { return existsAt(folder / mark); })) {
      return folder;
    }
  }
  return outside ? start : usual;
}

ProjectFiles listFiles(const Path& root, const Reporter& reporter) {
  ProjectFiles found;
  walk(root, root, reporter, found);
  for (auto* paths : {&found.sources, &found.others, &found.unreadableFolders})
    std::sort(paths->begin(), paths->end());
  return found;
}

std::vector<std::string> listSourceFiles(const Path& root, const Reporter& reporter) {
  return listFiles(root, reporter).sources;
}

void warnOfAbsolutePatterns(const std::vector<std::string>& excluded, const Path& root,
                            const Reporter& reporter) {
  for (const std::string& pattern : excluded) {
    if (!looksAbsolute(std::string_view(pattern).substr(pattern.starts_with('!') ? 1 : 0), root))
      continue;
    reporter.warn(fmt::format(
        "the exclude pattern '{}' looks like an absolute path, and matches nothing. Write it "
        "relative to {}, as in .gitignore.",
        pattern, root.string()));
  }
}

FileRole roleOfName(const std::string& path, const IgnoreRules& excluded) {
  if (excluded.ignores(path)) return FileRole::Excluded;
  return anyOf(split(folderOf(path), "/"), namesVendoredCode) ? FileRole::Vendored
                                                              : roleOfOwnFile(path);
}

FileRole FileRoles::of(const std::string& path) {
  const FileRole named = roleOfName(path, excluded_);
  if (named == FileRole::Excluded) return named;
  if (!isClaimed(path) && (named == FileRole::Vendored || isInAnotherRepository(folderOf(path))))
    return FileRole::Vendored;
  if (attributes_.valueOf(kGeneratedAttribute, path) == true) return FileRole::Generated;
  FileRole role = roleOfOwnFile(path);
  if (role == FileRole::Test && isInTestingLibrary(path)) role = FileRole::Own;
  return role == FileRole::Own && attributes_.valueOf(kVendoredAttribute, path) == true
             ? FileRole::Borrowed
             : role;
}

/// A project that offers include/UnitKitTest/ to others has its own code in src/UnitKitTest/.
bool FileRoles::isInTestingLibrary(std::string_view path) const {
  std::vector<std::string_view> folders = split(folderOf(path), "/");
  std::erase_if(folders, std::not_fn(namesTests));
  return !folders.empty() && allOf(folders, [&](std::string_view name) {
    return wordsOf(name).size() > 1 && isFolder(root_ / "include" / name);
  });
}

bool FileRoles::isInAnotherRepository(std::string_view folder) {
  if (folder.empty()) return false;
  if (const bool* known = lookUp(folders_, folder)) return *known;
  const bool found = isInAnotherRepository(folderOf(folder)) || existsAt(root_ / folder / ".git");
  return folders_[std::string(folder)] = found;
}

std::size_t sharedFolders(std::string_view a, std::string_view b) {
  const auto differs = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
  return std::count(a.begin(), differs, '/');
}

}  // namespace rehome
