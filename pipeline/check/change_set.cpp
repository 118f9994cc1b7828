#include "pipeline/check/change_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "index/project/compile_database.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/git/git_checkout.h"
#include "support/git/staging_area.h"

namespace rehome {
namespace {

/// The paths start at the project's root.
using BlobsByPath = std::map<std::string, std::string>;
using PathSet = std::set<std::string>;

std::string blobAt(const BlobsByPath& listing, const std::string& path) {
  const std::string* blob = lookUp(listing, path);
  return blob != nullptr ? *blob : "";
}

PathSet differences(const BlobsByPath& a, const BlobsByPath& b) {
  PathSet paths;
  for (const BlobsByPath* side : {&a, &b}) {
    for (const auto& [path, blob] : *side) {
      if (blobAt(a, path) != blobAt(b, path)) paths.insert(path);
    }
  }
  return paths;
}

/// The part of a work tree that is the project's C++ code.
class TrackedSources {
 public:
  TrackedSources(const Path& top, const IndexOptions& options)
      : top_(top), root_(options.root), database_(options.database), checkout_(top) {
    const StagingArea area = readStagingArea(checkout_.repository(), [&](std::string_view path) {
      return projectPath(std::string(path)).has_value();
    });
    for (const auto& [path, blob] : area.blobs) staged_[*projectPath(path)] = blob;
    for (const std::string& path : area.unstaged) unstaged_.insert(*projectPath(path));
    notCheckedOut_.insert(area.notCheckedOut.begin(), area.notCheckedOut.end());
    for (const std::string& path : area.assumedUnchanged)
      assumedUnchanged_.insert(*projectPath(path));
  }

  ChangeSet read(const ChangeRequest& request) const {
    ChangeSet change;
    if (request.staged) change.result = overlayOf(staged_, unstaged_);
    const auto commits = request.since.empty() ? checkout_.parents()
                                               : std::vector{checkout_.forkPoint(request.since)};
    for (const std::string& commit : commits)
      change.bases.push_back(baseOf(listingOf(commit), request.staged));
    if (commits.empty()) change.bases.push_back(baseOf({}, request.staged));
    std::ranges::copy_if(change.bases.front().changed, std::back_inserter(change.foreign),
                         [&](const std::string& path) { return isForeign(path); });
    for (ChangeBase& base : change.bases)
      std::erase_if(base.changed, [&](const std::string& path) { return !isCpp(path); });
    for (const std::string& typed : request.paths) {
      const std::string path = relativeIfUnder(realPath(typed), root_);
      if (isFile(typed) && (isCppSource(path) || hasHeaderSuffix(path)) && !isWatched(path))
        change.unwatched.push_back(path);
    }
    return change;
  }

 private:
  std::optional<std::string> projectPath(const std::string& tracked) const {
    if (!isCFamily(tracked)) return std::nullopt;
    std::string path = relativeIfUnder(top_ / tracked, root_);
    // The catalogue passes over hidden files and folders too.
    const bool isHidden = path.starts_with('.') || path.find("/.") != std::string::npos;
    return path.starts_with('/') || isHidden ? std::nullopt : std::optional(std::move(path));
  }

  /// A build may compile any file as C++. Its commands are read only if a suffix leaves a doubt.
  bool isBuiltAsCpp(const std::string& path) const {
    if (!units_) units_ = loadCompileDatabase(root_, database_, {}).units;
    return anyOf(*units_, [&](const Unit& unit) { return unit.file == path && !unit.isC; });
  }

  bool isCpp(const std::string& path) const {
    return isCppSource(path) || hasHeaderSuffix(path) || (!isCSource(path) && isBuiltAsCpp(path));
  }

  bool isForeign(const std::string& path) const {
    return isCSource(path) ? isBuiltAsCpp(path) : isForeignSource(path) && !isBuiltAsCpp(path);
  }

  bool isWatched(const std::string& path) const {
    return unstaged_.contains(path) ||
           (staged_.contains(path) && !assumedUnchanged_.contains(path));
  }

  BlobsByPath listingOf(const std::string& commit) const {
    BlobsByPath listing;
    for (const TreeFile& file : checkout_.repository().files(commit)) {
      const auto own = projectPath(file.path);
      if (own && !notCheckedOut_.contains(file.path)) listing[*own] = file.blob;
    }
    return listing;
  }

  Overlay overlayOf(const BlobsByPath& listing, const PathSet& paths) const {
    Overlay overlay;
    for (const std::string& path : paths) {
      if (!isCpp(path)) continue;
      if (const std::string* blob = lookUp(listing, path)) {
        overlay.texts[path] = checkout_.repository().blob(*blob);
      } else {
        overlay.absent.insert(path);
      }
    }
    return overlay;
  }

  ChangeBase baseOf(const BlobsByPath& base, bool onlyStaged) const {
    const PathSet staged = differences(base, staged_);
    PathSet all = staged;
    all.insert(unstaged_.begin(), unstaged_.end());
    const PathSet& changed = onlyStaged ? staged : all;
    return {overlayOf(base, all), {changed.begin(), changed.end()}};
  }

  Path top_;
  Path root_;
  std::optional<Path> database_;
  mutable std::optional<std::vector<Unit>> units_;
  Checkout checkout_;
  BlobsByPath staged_;
  PathSet unstaged_;
  PathSet assumedUnchanged_;
  PathSet notCheckedOut_;  ///< As git spells them. They are on neither side of the change.
};

}  // namespace

Path requireWorkTree(const Path& root) {
  if (const auto top = workTreeAround(root)) return *top;
  throw Error(fmt::format("{} is not in a git work tree", root.string()),
              environmentVariable("GIT_DIR")
                  ? "rehome does not follow GIT_DIR. Write `gitdir: PATH` into a file .git there."
                  : "Run this in a clone. Outside one, rehome check takes the files to examine.");
}

ChangeSet readChangeSet(const IndexOptions& options, const ChangeRequest& request) {
  const Path& root = options.root;
  if (request.paths.empty() || workTreeAround(root))
    return TrackedSources(requireWorkTree(root), options).read(request);
  const auto files = listSourceFiles(root, {});
  return {.bases = {{.overlay = {.absent = {files.begin(), files.end()}}, .changed = files}}};
}

}  // namespace rehome
