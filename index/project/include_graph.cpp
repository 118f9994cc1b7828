#include "index/project/include_graph.h"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <tuple>
#include <unordered_map>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Of C's library, as `time.h` is, or of C++'s, as `string` is.
bool isStandardHeader(const std::string& name) {
  const Path headers = "/usr/include";
  std::error_code ignored;
  for (const auto& version : std::filesystem::directory_iterator(headers / "c++", ignored)) {
    if (isFile(version.path() / name)) return true;
  }
  return isFile(headers / name);
}

class Resolver {
 public:
  Resolver(const Catalogue& catalogue, const Path& root, const std::set<std::string>& searchFolders)
      : catalogue_(catalogue), root_(root), searchFolders_(searchFolders) {
    for (const CatalogueFile& file : catalogue.files())
      byName_[fileNameOf(file.path)].push_back(&file);
  }

  const CatalogueFile* resolve(const CatalogueFile& from, const IncludeOutline& include) const {
    const auto* namesakes = lookUp(byName_, fileNameOf(include.name));
    if (namesakes == nullptr) return nullptr;
    if (include.name.starts_with('/'))
      return catalogue_.file(relativeIfUnder(realPath(include.name), root_));
    if (!include.isAngled) {
      if (const auto* beside = under(folderOf(from.path), include.name)) return beside;
    }
    const CatalogueFile* best = nullptr;
    std::tuple<bool, bool, std::size_t> bestFit;
    for (const CatalogueFile* file : *namesakes) {
      if (file == &from || !("/" + file->path).ends_with("/" + include.name)) continue;
      std::string folder = file->path.substr(0, file->path.size() - include.name.size());
      if (!folder.empty()) folder.pop_back();
      const bool searched = searchFolders_.contains(folder);
      // <time.h> is the system's, though the project has a util/time.h.
      if (!searched && include.isAngled && !hasSubstring(include.name, "/") &&
          isStandardHeader(include.name)) {
        continue;
      }
      const std::tuple fit(searched, file->role == from.role, sharedFolders(file->path, from.path));
      if (best == nullptr || fit > bestFit) std::tie(best, bestFit) = std::tuple(file, fit);
    }
    if (best != nullptr || !include.name.starts_with('.')) return best;
    for (const std::string& folder : searchFolders_) {
      if (const auto* found = under(folder, include.name)) return found;
    }
    return nullptr;
  }

 private:
  const CatalogueFile* under(std::string_view folder, const std::string& name) const {
    const std::string path = folder.empty() ? name : fmt::format("{}/{}", folder, name);
    const bool isNormal = !hasSubstring(path, "./") && !hasSubstring(path, "//");
    return catalogue_.file(isNormal ? path : Path(path).lexically_normal().native());
  }

  const Catalogue& catalogue_;
  const Path& root_;
  const std::set<std::string>& searchFolders_;
  std::unordered_map<std::string_view, std::vector<const CatalogueFile*>> byName_;
};

}  // namespace

IncludeGraph::IncludeGraph(const Catalogue& catalogue, const Path& root,
                           const std::set<std::string>& searchFolders)
    : catalogue_(catalogue), includes_(catalogue.files().size()), includers_(includes_.size()) {
  const Resolver resolver(catalogue, root, searchFolders);
  for (const CatalogueFile& file : catalogue.files()) {
    for (const IncludeOutline& include : file.outline.includes) {
      const Edge edge{&file, resolver.resolve(file, include), &include};
      includes_[indexOf(file)].push_back(edge);
      if (edge.to != nullptr) includers_[indexOf(*edge.to)].push_back(edge);
    }
  }
}

const std::vector<IncludeGraph::Edge>& IncludeGraph::includesOf(const CatalogueFile& file) const {
  return includes_[indexOf(file)];
}

const std::vector<IncludeGraph::Edge>& IncludeGraph::includersOf(const CatalogueFile& file) const {
  return includers_[indexOf(file)];
}

std::vector<const CatalogueFile*> IncludeGraph::walk(const CatalogueFile& start, bool forwards,
                                                     bool IncludeOutline::* avoided) const {
  std::vector<const CatalogueFile*> found{&start};
  std::vector<bool> seen(includes_.size());
  seen[indexOf(start)] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Edge& edge : forwards ? includesOf(*found[i]) : includersOf(*found[i])) {
      const CatalogueFile* next = forwards ? edge.to : edge.from;
      if (next == nullptr || seen[indexOf(*next)]) continue;
      if (avoided != nullptr && edge.include->*avoided) continue;
      seen[indexOf(*next)] = true;
      found.push_back(next);
    }
  }
  return found;
}

std::vector<const CatalogueFile*> IncludeGraph::closureOf(const CatalogueFile& file) const {
  return walk(file, true, nullptr);
}

std::vector<const CatalogueFile*> IncludeGraph::likelyClosureOf(const CatalogueFile& file) const {
  return walk(file, true, &IncludeOutline::isDoubtful);
}

std::vector<const CatalogueFile*> IncludeGraph::dependantsOf(const CatalogueFile& file,
                                                             bool onlyUnconditional) const {
  return walk(file, false, onlyUnconditional ? &IncludeOutline::isConditional : nullptr);
}

bool IncludeGraph::reaches(std::string_view from, std::string_view to) const {
  const CatalogueFile* source = catalogue_.file(from);
  const CatalogueFile* target = catalogue_.file(to);
  if (source == nullptr || target == nullptr) return false;
  std::vector<bool>& closure = closures_[indexOf(*source)];
  if (closure.empty()) {
    closure.resize(includes_.size());
    for (const CatalogueFile* file : closureOf(*source)) closure[indexOf(*file)] = true;
  }
  return closure[indexOf(*target)];
}

}  // namespace rehome
