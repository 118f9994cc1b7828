#include "index/cache/parse_cache.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "index/clang/parsing.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::array kSearchVariables{"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};

struct KeptParse {
  ParseInputs inputs;
  Hash surroundings = 0;
  std::string answer;
};

/// libclang does not tell its own folders. These are the ones in which a header can be added.
std::set<std::string> searchedFolders(const Unit& unit, const ParseInputs& inputs) {
  std::set<std::string> folders(inputs.folders.begin(), inputs.folders.end());
  for (const std::string& word : unit.flags.searchPaths) folders.insert(searchFolder(word));
  for (const char* variable : kSearchVariables) {
    const std::string list = environmentVariable(variable).value_or("");
    for (const std::string_view folder : split(list, ":")) folders.emplace(folder);
  }
  std::string system;
  for (const std::string& word : unit.flags.options) {
    if (word.starts_with("--sysroot") || word.starts_with("-isysroot"))
      system = word.substr(std::min(word.size(), word.find('/')));
  }
  folders.insert({system + "/usr/local/include", system + "/usr/include"});
  return folders;
}

}  // namespace

std::optional<std::string> ParseCache::find(const Unit& unit, const std::string& question) {
  auto kept =
      decode<KeptParse>(store_.load(Store::Table::Facts, keyOf(unit, question)).value_or(""));
  const auto isUnchanged = [&](const Dependency& file) {
    return contentOf(file.path) == file.content;
  };
  if (!kept || !allOf(kept->inputs.files, isUnchanged) ||
      kept->surroundings != surroundingsOf(unit, kept->inputs))
    return std::nullopt;
  return std::move(kept->answer);
}

void ParseCache::keep(const Unit& unit, const std::string& question, const ParseInputs& inputs,
                      std::string answer) {
  if (!inputs.areKnown) return;
  store_.save(Store::Table::Facts, keyOf(unit, question),
              encode(KeptParse{inputs, surroundingsOf(unit, inputs), std::move(answer)}));
}

/// The project's files are part of it, so that both sides of an edit are kept.
std::string ParseCache::keyOf(const Unit& unit, const std::string& question) {
  static const Hash version = hashOf(libclangVersion());
  Hash key = hashOf(question, hashOf(sources_.root().native(), version));
  key = hashOf(join(argumentsFor(unit), "\n"), hashOf(join(unit.flags.warnings, "\n"), key));
  for (const char* variable : kSearchVariables)
    key = hashOf(environmentVariable(variable).value_or(""), key);
  const CatalogueFile* main = catalogue_.file(unit.file);
  for (const CatalogueFile* file :
       main != nullptr ? graph_.closureOf(*main) : std::vector<const CatalogueFile*>()) {
    const std::string* text = lookUp(overlay_, file->path);
    key = hashOf(file->path, key ^ (text != nullptr ? hashOf(*text) : file->content));
  }
  return fmt::format("{}\nparse {}", unit.file, toHex(key));
}

/// Relative to the root if it lies under it.
const std::string& ParseCache::resolved(const std::string& spelledPath) {
  const auto [entry, isNew] = resolved_.try_emplace(spelledPath);
  if (isNew) entry->second = relativeIfUnder(realPath(spelledPath), sources_.root());
  return entry->second;
}

Hash ParseCache::contentOf(const std::string& spelledPath) {
  const std::string* text = lookUp(overlay_, resolved(spelledPath));
  return text != nullptr ? hashOf(*text) : sources_.hash(resolved(spelledPath));
}

bool ParseCache::exists(const std::string& path) {
  const auto [entry, isNew] = existing_.try_emplace(path);
  const auto isThatFile = [&](const auto& file) {
    return fileNameOf(file.first) == fileNameOf(path) && file.first == resolved(path);
  };
  if (isNew) entry->second = isFile(path) || anyOf(overlay_, isThatFile);
  return entry->second;
}

/// A new header can hide one that was read, or change the answer of a `__has_include`. A new link
/// can make two files one.
Hash ParseCache::surroundingsOf(const Unit& unit, const ParseInputs& inputs) {
  Hash surroundings = 0;
  for (const Dependency& file : inputs.files)
    surroundings = hashOf(resolved(file.path), surroundings);
  const auto addIfThere = [&](const std::string& path) {
    if (exists(path)) surroundings = hashOf(path, surroundings);
  };
  const std::set<std::string> folders = searchedFolders(unit, inputs);
  for (const std::string& name : inputs.sought) {
    if (name.starts_with('/')) {
      addIfThere(name);
      continue;
    }
    for (const std::string& folder : folders) addIfThere(fmt::format("{}/{}", folder, name));
  }
  return surroundings;
}

}  // namespace rehome
