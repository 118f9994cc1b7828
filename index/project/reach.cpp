#include "index/project/reach.h"

#include <utility>

#include "index/project/header_finder.h"
#include "index/project/unparsed_files.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

class Reach::Builder {
 public:
  Builder(const Project& project, Reach& reach)
      : project_(project),
        reach_(reach),
        root_(project.sources.root()),
        finder_(root_, searchFoldersOf(project.database, project.extra, root_)),
        roles_(root_, project.excluded) {}

  void run() {
    addUnparsedSources();
    for (const CatalogueFile& file : project_.catalogue.files()) addCatalogued(file);
    for (const Unit& unit : project_.database.units) {
      visit(unit.file, (root_ / unit.file).parent_path());
      addFlags(unit.file, unit.flags);
      addFlags(unit.file, project_.extra);
    }
    while (!pending_.empty()) {
      const Visit next = std::move(pending_.back());
      pending_.pop_back();
      follow(next);
    }
    for (auto& [macro, includers] : includersByMacro_) {
      if (isComputed(macro)) reach_.openEnded_.merge(includers);
    }
  }

 private:
  /// A file that is opened through a symbolic link looks for its neighbours beside the link.
  struct Visit {
    std::string file;
    Path folder;
  };

  void addUnparsedSources() {
    auto paths = listUnparsedFiles(root_);
    append(paths, project_.catalogue.skipped());
    append(paths, project_.database.foreignSources);
    for (const std::string& path : paths) {
      if (project_.catalogue.file(path) != nullptr) continue;
      reach_.unparsed_[path].kind =
          isQtForm(path) ? UnparsedFile::Kind::QtForm : UnparsedFile::Kind::Source;
      visit(path, (root_ / path).parent_path());
    }
  }

  void addCatalogued(const CatalogueFile& file) {
    visit(file.path, (root_ / file.path).parent_path());
    for (const IncludeGraph::Edge& edge : project_.graph.includesOf(file)) {
      if (edge.to != nullptr) link(file.path, edge.to->path);
    }
    if (!project_.database.units.empty() || isHeader(file.path)) return;
    addFlags(file.path, project_.database.commonFlags);
    addFlags(file.path, project_.extra);
  }

  /// The files that -include, -imacros and -D name.
  void addFlags(const std::string& file, const CompileFlags& flags) {
    const Visit from{file, (root_ / file).parent_path()};
    for (const std::string& word : flags.options) {
      if (isForcedHeader(word)) include(from, {.name = word, .isIncluded = false});
      if (!word.starts_with("-D") || !hasSubstring(word, "=")) continue;
      const std::size_t equals = word.find('=');
      const std::string macro = word.substr(2, equals - 2);
      const SourceText definition("#define " + macro + " " + word.substr(equals + 1));
      if (computesMacro(definition, macro)) computedByFlags_.insert(macro);
      for (const HeaderName& header : headerNamesIn(definition).names) include(from, header);
    }
  }

  void visit(const std::string& file, const Path& folder) {
    if (visited_.emplace(file, folder.native()).second) pending_.push_back({file, folder});
  }

  void follow(const Visit& from) {
    const CatalogueFile* known = project_.catalogue.file(from.file);
    const HeaderNames headers = known != nullptr ? known->outline.headerNames : read(from.file);
    if (!isThirdParty(from.file)) {
      if (headers.isOpenEnded) reach_.openEnded_.insert(from.file);
      for (const std::string& macro : headers.macros) includersByMacro_[macro].insert(from.file);
    }
    for (const HeaderName& header : headers.names) {
      include(from, header);
      if (known == nullptr && reach_.unparsed_.at(from.file).kind == UnparsedFile::Kind::Source)
        includeNamesakes(from, header);
    }
  }

  HeaderNames read(const std::string& path) {
    UnparsedFile& file =
        reach_.unparsed_.try_emplace(path, UnparsedFile{UnparsedFile::Kind::Parsed}).first->second;
    file.isThirdParty = isThirdParty(path);
    auto bytes = project_.sources.read(path);
    file.content = bytes ? hashOf(*bytes) : 0;
    auto text = bytes ? searchableText(std::move(*bytes)) : std::nullopt;
    // The user can exclude what they cannot make readable, such as a database's folder.
    if (!text && !isExcluded(path)) file.kind = UnparsedFile::Kind::Unreadable;
    if (!text || file.kind == UnparsedFile::Kind::QtForm) return {};
    HeaderNames headers = headerNamesIn(SourceText(withoutBulk(std::move(*text))));
    // In Python or Java, `import` means something else.
    headers.isOpenEnded &= file.kind == UnparsedFile::Kind::Parsed || isCFamily(path);
    return headers;
  }

  void include(const Visit& from, const HeaderName& header) {
    for (const Path& found : finder_.find(header, from.folder)) {
      const auto [entry, isNew] = resolved_.try_emplace(found.native());
      Visit& to = entry->second;
      if (isNew) to = {relativeIfUnder(realPath(found), root_), realPath(found.parent_path())};
      // `#define LOG "out.txt"` names a file too, but not one that is compiled.
      if (!header.isIncluded && project_.catalogue.file(to.file) == nullptr && isNoCode(to.file))
        continue;
      link(from.file, to.file);
      visit(to.file, to.folder);
    }
  }

  /// An unparsed source has search folders of its own, so any file of that name may be meant.
  void includeNamesakes(const Visit& from, const HeaderName& header) {
    if (header.prefersNeighbour && isFile(from.folder / header.name)) return;
    if (byName_.empty()) {
      for (const CatalogueFile& file : project_.catalogue.files())
        byName_.emplace(fileNameOf(file.path), file.path);
      for (const auto& [path, file] : reach_.unparsed_) {
        if (file.kind == UnparsedFile::Kind::Source) byName_.emplace(fileNameOf(path), path);
      }
    }
    for (auto [file, end] = byName_.equal_range(fileNameOf(header.name)); file != end; ++file)
      link(from.file, file->second);
  }

  void link(const std::string& from, const std::string& to) {
    reach_.includes_[from].insert(to);
    reach_.includers_[to].insert(from);
  }

  /// True if the macro may stand for a name that is written out nowhere.
  bool isComputed(const std::string& macro) const {
    const auto computes = [&](const std::string& path) {
      std::string text = project_.sources.read(path, kLargestFile).value_or("");
      return hasSubstring(text, macro) && computesMacro(SourceText(std::move(text)), macro);
    };
    return computedByFlags_.contains(macro) ||
           anyOf(project_.catalogue.filesMentioning(macro),
                 [&](const CatalogueFile* file) { return computes(file->path); }) ||
           anyOf(reach_.unparsed_, [&](const auto& file) { return computes(file.first); });
  }

  bool isThirdParty(const std::string& path) {
    return path.starts_with('/') || roles_.of(path) == FileRole::Vendored;
  }

  bool isExcluded(const std::string& path) {
    if (path.starts_with('/')) return false;
    return roles_.of(isFolder(root_ / path) ? path + "/any" : path) == FileRole::Excluded;
  }

  const Project& project_;
  Reach& reach_;
  const Path& root_;
  HeaderFinder finder_;
  FileRoles roles_;
  std::vector<Visit> pending_;
  std::set<std::pair<std::string, std::string>> visited_;
  std::map<std::string, Visit> resolved_;
  std::multimap<std::string_view, std::string> byName_;
  Edges includersByMacro_;
  std::set<std::string> computedByFlags_;
};

Reach::Reach(const Project& project) : catalogue_(project.catalogue), sources_(project.sources) {
  Builder(project, *this).run();
}

Reach::Files Reach::closureOf(Files files, const Edges& edges) {
  std::vector<std::string> pending(files.begin(), files.end());
  while (!pending.empty()) {
    const Files* next = lookUp(edges, pending.back());
    pending.pop_back();
    if (next == nullptr) continue;
    for (const std::string& file : *next) {
      if (files.insert(file).second) pending.push_back(file);
    }
  }
  return files;
}

const std::set<std::string>& Reach::includersOf(const std::string& file) const {
  Files& found = knownIncluders_[file];
  if (found.empty()) found = closureOf({file}, includers_);
  return found;
}

const std::set<std::string>& Reach::possibleIncludersOf(const std::string& file) const {
  if (openEnded_.empty()) return includersOf(file);
  Files& found = possibleIncluders_[file];
  if (!found.empty()) return found;
  found = openEnded_;
  found.insert(file);
  return found = closureOf(found, includers_);
}

bool Reach::mayMeet(const std::string& file, const std::string& header) const {
  Files& met = met_[header];
  if (met.empty()) met = closureOf(possibleIncludersOf(header), includes_);
  return met.contains(file);
}

bool Reach::mayMeetUnparsed(const std::string& file, const std::string& header) const {
  const auto [entry, isNew] = metUnparsed_.try_emplace(header);
  if (isNew) {
    Files sources;
    for (const auto& [path, unparsed] : unparsed_) {
      if (unparsed.kind == UnparsedFile::Kind::Source && mayInclude(path, header))
        sources.insert(path);
    }
    entry->second = closureOf(std::move(sources), includes_);
  }
  return entry->second.contains(file);
}

std::vector<std::string> Reach::hardLinksOf(const std::string& file) const {
  const Path path = sources_.root() / file;
  std::error_code missing;
  if (std::filesystem::hard_link_count(path, missing) == 1 || missing) return {};
  std::vector<std::string> links;
  for (const auto& [other, includers] : includers_) {
    if (other != file && std::filesystem::equivalent(path, sources_.root() / other, missing))
      links.push_back(other);
  }
  return links;
}

}  // namespace rehome
