#include "index/cache/parse_cache.h"

#include <fmt/core.h>

#include <set>
#include <string_view>
#include <utility>

#include "index/clang/parsing.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct KeptParse {
  std::vector<Dependency> inputs;
  Hash surroundings = 0;
  std::string answer;
};

}  // namespace

std::optional<std::string> ParseCache::find(const Unit& unit, const std::string& question) {
  auto kept =
      decode<KeptParse>(store_.load(Store::Table::Facts, keyOf(unit, question)).value_or(""));
  const auto isUnchanged = [&](const Dependency& file) {
    return contentOf(file.path) == file.content;
  };
  if (!kept || !allOf(kept->inputs, isUnchanged) ||
      kept->surroundings != surroundingsOf(unit, kept->inputs))
    return std::nullopt;
  return std::move(kept->answer);
}

void ParseCache::keep(const Unit& unit, const std::string& question,
                      const std::vector<Dependency>& inputs, std::string answer) {
  store_.save(Store::Table::Facts, keyOf(unit, question),
              encode(KeptParse{inputs, surroundingsOf(unit, inputs), std::move(answer)}));
}

/// The project's files are part of it, so that both sides of an edit are kept.
std::string ParseCache::keyOf(const Unit& unit, const std::string& question) {
  static const Hash version = hashOf(libclangVersion());
  Hash key = hashOf(question, hashOf(sources_.root().native(), version));
  key = hashOf(join(argumentsFor(unit), "\n"), hashOf(join(unit.flags.warnings, "\n"), key));
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
    key = hashOf(environmentVariable(variable).value_or(""), key);
  const CatalogueFile* main = catalogue_.file(unit.file);
  for (const CatalogueFile* file :
       main != nullptr ? graph_.closureOf(*main) : std::vector<const CatalogueFile*>()) {
    const std::string* text = lookUp(overlay_, file->path);
    key = hashOf(file->path, key ^ (text != nullptr ? hashOf(*text) : file->content));
  }
  return fmt::format("{}\nparse {}", unit.file, toHex(key));
}

Hash ParseCache::contentOf(const std::string& spelledPath) {
  const auto [entry, isNew] = contents_.try_emplace(spelledPath);
  if (isNew) {
    const std::string path = relativeIfUnder(realPath(spelledPath), sources_.root());
    const std::string* text = lookUp(overlay_, path);
    entry->second = text != nullptr ? hashOf(*text) : sources_.hash(path);
  }
  return entry->second;
}

Hash ParseCache::listingOf(const std::string& folder) {
  const auto [entry, isNew] = listings_.try_emplace(folder);
  if (!isNew || !isFolder(folder)) return entry->second;
  std::set<std::string> names;
  for (const Path& path : entriesOf(folder)) names.emplace(fileNameOf(path.native()));
  const std::string own = relativeIfUnder(realPath(folder), sources_.root());
  for (const auto& [path, text] : overlay_) {
    if (folderOf(path) == own) names.emplace(fileNameOf(path));
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  return entry->second = hashOf(join(names, "/"));
}

/// A new header can hide one that was read, or change the answer of a `__has_include`.
Hash ParseCache::surroundingsOf(const Unit& unit, const std::vector<Dependency>& inputs) {
  std::set<std::string> searched{"/usr/local/include", "/usr/include"};
  for (const std::string& word : unit.flags.searchPaths) searched.insert(searchFolder(word));
  std::set<std::string> folders = searched;
  for (const Dependency& file : inputs) folders.emplace(folderOf(file.path));
  std::set<std::string> subfolders;
  for (const std::string& folder : folders) {
    for (const std::string& base : searched) {
      if (folder.starts_with(base + "/")) subfolders.insert(folder.substr(base.size()));
    }
  }
  for (const std::string& base : searched) {
    for (const std::string& subfolder : subfolders) folders.insert(base + subfolder);
  }
  Hash surroundings = 0;
  for (const std::string& folder : folders)
    surroundings = hashOf(folder, surroundings ^ listingOf(folder));
  return surroundings;
}

}  // namespace rehome
