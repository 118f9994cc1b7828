#include "index/project/relocation.h"

#include <algorithm>
#include <map>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The outermost folder of the path from which the rest of it leads to a file under the root.
std::optional<Path> folderLikeRoot(const Path& source, const Path& root) {
  Path folder;
  for (const Path& name : source.parent_path()) {
    folder /= name;
    if (isFile(root / source.lexically_relative(folder))) return folder;
  }
  return std::nullopt;
}

}  // namespace

Path Relocation::operator()(const Path& absolute) const {
  for (const auto& [from, to] : moves_) {
    const Path plain = absolute.lexically_normal();
    if (!liesUnder(plain.native(), from.native())) continue;
    const Path moved = plain == from ? to : realPath(to / plain.lexically_relative(from));
    if (isFile(moved) || isFolder(moved)) return moved;
  }
  return absolute;
}

Path resolveIn(const Path& directory, const std::string& path) {
  const bool hasDrive = path.find(":\\") == 1 || path.find(":/") == 1;
  if (hasDrive) return "/" + replaceAll(path, "\\", "/");
  const bool isOnDrive = directory.native().find(":/") == 2;
  return directory / (isOnDrive ? replaceAll(path, "\\", "/") : path);
}

std::optional<Path> formerRoot(const std::vector<Path>& sources, const Path& root) {
  if (anyOf(sources, [&](const Path& source) {
        return liesUnder(realPath(source).native(), root.native());
      }))
    return std::nullopt;
  std::map<Path, std::ptrdiff_t> votes;
  for (const Path& source : sources) {
    if (const auto folder = folderLikeRoot(source.lexically_normal(), root)) ++votes[*folder];
  }
  if (votes.empty()) return std::nullopt;
  const auto best = std::ranges::max_element(votes, {}, [](const auto& one) { return one.second; });
  // Any two projects may both have a src/main.cpp.
  const auto listed = std::ranges::count_if(sources, [&](const Path& source) {
    return liesUnder(source.lexically_normal().native(), best->first.native());
  });
  return 2 * best->second >= listed ? std::optional(best->first) : std::nullopt;
}

}  // namespace rehome
