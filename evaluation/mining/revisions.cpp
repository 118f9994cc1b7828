#include "evaluation/mining/revisions.h"

#include <set>
#include <unordered_map>

#include "support/collections.h"

namespace rehome {
namespace {

// Tokens and outlines take about ten times as much.
constexpr std::size_t kMostBytesHeld = std::size_t{32} << 20;

}  // namespace

const SourceText& FileVersion::text() {
  if (!text_) text_ = std::make_unique<SourceText>(std::move(bytes_));
  return *text_;
}

const FileOutline& FileVersion::outline() {
  if (!outline_) outline_ = std::make_unique<FileOutline>(outlineOf(text()));
  return *outline_;
}

bool Revisions::isOwnCode(const std::string& path) const {
  return (isCppSource(path) || hasHeaderSuffix(path)) &&
         roleOfName(path, excluded_) == FileRole::Own;
}

FileVersion& Revisions::version(const std::string& blob) {
  if (FileVersion* held = lookUp(versions_, blob)) return *held;
  std::string bytes = blob.empty() ? "" : repository_.blob(blob);
  if (bytes.size() > kLargestFile) bytes.clear();
  bytesHeld_ += bytes.size();
  return versions_.emplace(blob, std::move(bytes)).first->second;
}

void Revisions::trim() {
  if (bytesHeld_ < kMostBytesHeld) return;
  versions_.clear();
  bytesHeld_ = 0;
}

std::vector<std::string> Revisions::closureOf(const std::vector<std::string>& starts,
                                              const std::vector<TreeFile>& tree) {
  std::unordered_map<std::string_view, std::vector<const TreeFile*>> byName;
  std::vector<const TreeFile*> found;
  for (const TreeFile& file : tree) {
    if (contains(starts, file.path)) found.push_back(&file);
    if (hasHeaderSuffix(file.path)) byName[fileNameOf(file.path)].push_back(&file);
  }
  std::set<const TreeFile*> seen(found.begin(), found.end());
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < found.size(); ++i) {
    paths.push_back(found[i]->path);
    for (const IncludeOutline& include : version(found[i]->blob).outline().includes) {
      for (const TreeFile* header : byName[fileNameOf(include.name)]) {
        if (seen.insert(header).second) found.push_back(header);
      }
    }
  }
  return paths;
}

std::unique_ptr<Catalogue> Revisions::catalogueOf(const std::vector<std::string>& paths,
                                                  const std::vector<TreeFile>& tree) {
  std::vector<CatalogueFile> files;
  for (const TreeFile& file : tree) {
    if (!std::binary_search(paths.begin(), paths.end(), file.path)) continue;
    FileVersion& read = version(file.blob);
    const bool isOwn = isOwnCode(file.path) && !read.outline().saysGenerated;
    files.push_back({file.path, isOwn ? FileRole::Own : FileRole::Excluded, read.bytes().size(),
                     read.outline()});
  }
  return std::make_unique<Catalogue>(std::move(files));
}

}  // namespace rehome
