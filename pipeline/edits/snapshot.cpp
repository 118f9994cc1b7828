#include "pipeline/edits/snapshot.h"

#include "index/project/unparsed_files.h"
#include "support/collections.h"

namespace rehome {

ProjectSnapshot::ProjectSnapshot(const Index& index) : root_(index.root()) {
  // The catalogue's hashes are of the very bytes that were analysed.
  for (const CatalogueFile& file : index.catalogue().files()) contents_[file.path] = file.content;
  std::vector<std::string> others{".rehome.toml", "compile_flags.txt", "compile_commands.json",
                                  "build/compile_commands.json"};
  append(others, index.catalogue().skipped());
  others.push_back(relativeIfUnder(index.database().file, root_));
  for (const Path& file : index.database().furtherFiles)
    others.push_back(relativeIfUnder(file, root_));
  for (const std::string& path : others) contents_[path] = contentOf(path);
}

ProjectSnapshot::ProjectSnapshot(Path root, const Record& record)
    : root_(std::move(root)), hasUnparsedFiles_(record.hasUnparsedFiles) {
  for (std::size_t i = 0; i < record.paths.size(); ++i)
    contents_[record.paths[i]] = record.contents.at(i);
}

ProjectSnapshot::Record ProjectSnapshot::record() const {
  Record record{.hasUnparsedFiles = hasUnparsedFiles_};
  for (const auto& [path, content] : contents_) {
    record.paths.push_back(path);
    record.contents.push_back(content);
  }
  return record;
}

ProjectSnapshot ProjectSnapshot::withUnparsedFiles(const Units& units) const {
  ProjectSnapshot whole = *this;
  if (!units.hasReach()) return whole;
  whole.hasUnparsedFiles_ = true;
  for (const auto& [path, file] : units.reach().unparsedFiles())
    whole.contents_.emplace(path, file.content);
  return whole;
}

std::vector<std::string> ProjectSnapshot::changedFiles() const {
  std::vector<std::string> changed;
  for (const auto& [path, content] : contents_) {
    if (contentOf(path) != content) changed.push_back(path);
  }
  std::vector<std::string> present = listSourceFiles(root_, {});
  if (hasUnparsedFiles_) append(present, listUnparsedFiles(root_));
  for (const std::string& path : present) {
    if (!contents_.contains(path) && contentOf(path) != 0) changed.push_back(path);
  }
  return changed;
}

Hash ProjectSnapshot::contentOf(const std::string& path) const {
  const auto bytes = tryReadFile(root_ / path);
  return bytes ? hashOf(*bytes) : 0;
}

}  // namespace rehome
