#include "index/project/header_finder.h"

namespace rehome {

HeaderFinder::HeaderFinder(const Path& root, const std::set<std::string>& searchFolders) {
  for (const std::string& name : searchFolders) {
    const Path folder = root / name;
    for (const char* dots : {".", ".."}) foldersWith_.emplace(dots, folder);
    for (const Path& entry : entriesOf(folder)) foldersWith_.emplace(entry.filename(), folder);
  }
}

std::vector<Path> HeaderFinder::find(const HeaderName& header, const Path& folder) {
  const Path neighbour = folder / header.name;
  const bool hasNeighbour = isFile(neighbour);
  if (hasNeighbour && header.prefersNeighbour) return {neighbour};
  std::vector<Path> files = inSearchFolders(header.name);
  if (hasNeighbour && (!header.isIncluded || header.name.starts_with('/')))
    files.push_back(neighbour);
  return files;
}

const std::vector<Path>& HeaderFinder::inSearchFolders(const std::string& name) {
  const auto [entry, isNew] = found_.try_emplace(name);
  if (!isNew) return entry->second;
  auto [folder, end] = foldersWith_.equal_range(name.substr(0, name.find('/')));
  for (; folder != end; ++folder) {
    if (isFile(folder->second / name)) entry->second.push_back(folder->second / name);
  }
  return entry->second;
}

}  // namespace rehome
