#include "index/clang/precompiled_headers.h"

#include <fmt/core.h>

#include <set>

#include "index/cache/versions.h"
#include "index/clang/parsing.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

// Building one costs about as much as it saves on two units.
constexpr std::size_t kSmallestGroup = 4;
constexpr double kStandardHeaderShare = 0.03;
constexpr double kOtherHeaderShare = 0.2;

bool isStandardHeader(std::string_view name) {
  return name.find_first_of("./") == std::string_view::npos;
}

Hash hashOfFlags(const Unit& unit) {
  static const Hash version = hashOf(libclangVersion());
  return hashOf(join(argumentsFor(unit), "\n"), version);
}

/// Stored beside a precompiled header, because libclang does not check it for damage. A note
/// without a header records that precompiling failed, so that it is not tried on every run.
struct PrecompiledNote {
  Hash checksum = 0;
  std::vector<Dependency> dependencies;
};

Path noteOf(const Path& file) { return Path(file).replace_extension(".note"); }

Hash contentOf(const Path& file) { return hashOf(tryReadFile(file).value_or("")); }

Hash checksumOfPrecompiled(const Path& file) { return contentOf(file) ^ indexVersion(); }

}  // namespace

void markAsUsed(const Path& note) {
  std::error_code readOnly;
  std::filesystem::last_write_time(note, std::filesystem::file_time_type::clock::now(), readOnly);
}

PrecompiledHeaders::PrecompiledHeaders(const Units& units, const Catalogue& catalogue,
                                       const IncludeGraph& graph, const IndexOptions& options,
                                       const Path& cacheFolder)
    : catalogue_(catalogue),
      graph_(graph),
      options_(options),
      isShared_(options.revisionCache && options.revisionCache->precompiled),
      folder_(isShared_ ? *options.revisionCache->precompiled : cacheFolder) {
  for (const Unit& unit : units.all()) {
    if (unit.isC || units.filesOf(unit).empty()) continue;
    Unit model = modelOf(unit);
    Group& group = groups_[hashOfFlags(model)];
    group.model = std::move(model);
    group.members.push_back(&unit);
    groupOf_[&unit] = &group;
  }
}

/// The unit without the flags that concern only the project's own files.
Unit PrecompiledHeaders::modelOf(const Unit& unit) const {
  Unit model{.flags = unit.flags};
  std::erase_if(model.flags.searchPaths, [&](const std::string& word) {
    return !word.starts_with("-isystem") && !word.starts_with("-idirafter") &&
           liesUnder(searchFolder(word).native(), options_.root.native());
  });
  std::erase_if(model.flags.options, [](const std::string& word) {
    return isForcedHeader(word) || isOneOf(word, {"-Xclang", "-include", "-imacros"});
  });
  return model;
}

void PrecompiledHeaders::chooseHeaders(Group& group) const {
  std::map<std::string, std::size_t> users;
  for (const Unit* unit : group.members) {
    const CatalogueFile* main = catalogue_.file(unit->file);
    if (main == nullptr) continue;
    std::set<std::string_view> reached;
    for (const CatalogueFile* file : graph_.closureOf(*main)) {
      for (const IncludeGraph::Edge& edge : graph_.includesOf(*file)) {
        const IncludeOutline& include = *edge.include;
        const bool safe =
            isStandardHeader(include.name) || (!include.isConditional && !include.followsDefine);
        if (edge.to == nullptr && safe) reached.insert(include.name);
      }
    }
    for (const std::string_view name : reached) ++users[std::string(name)];
  }
  for (const auto& [name, count] : users) {
    const double share = double(count) / double(group.members.size());
    if (share >= (isStandardHeader(name) ? kStandardHeaderShare : kOtherHeaderShare) &&
        !hasSubstring(name, ">")) {
      group.headers.push_back(name);
    }
  }
  group.file = folder_ / fmt::format("{}-{}.pch", toHex(hashOfFlags(group.model)),
                                     toHex(hashOf(join(group.headers, "\n"))));
}

bool PrecompiledHeaders::reuseIfCurrent(Group& group) const {
  const auto note = decode<PrecompiledNote>(tryReadFile(noteOf(group.file)).value_or(""));
  const auto isUnchanged = [&](const Dependency& header) {
    return contentOf(options_.root / header.path) == header.content;
  };
  if (note && note->checksum == checksumOfPrecompiled(group.file) &&
      allOf(note->dependencies, isUnchanged)) {
    group.dependencies = note->dependencies;
    markAsUsed(noteOf(group.file));
    return true;
  }
  std::error_code ignored;
  std::filesystem::remove(group.file, ignored);
  return false;
}

void PrecompiledHeaders::removeOutdated(const Group& group) const {
  std::error_code ignored;
  for (const Path& entry : entriesOf(folder_)) {
    const std::string_view name = fileNameOf(entry.native());
    if (name.starts_with(toHex(hashOfFlags(group.model))) &&
        !name.starts_with(stemOf(group.file.native()))) {
      std::filesystem::remove(entry, ignored);
    }
  }
}

void PrecompiledHeaders::prepare(const std::vector<const Unit*>& units, const Reporter& reporter) {
  std::vector<Group*> missing;
  for (const Unit* unit : units) {
    Group* const* found = lookUp(groupOf_, unit);
    if (found == nullptr || (*found)->members.size() < kSmallestGroup || !(*found)->file.empty())
      continue;
    Group& group = **found;
    chooseHeaders(group);
    if (group.headers.empty() || reuseIfCurrent(group)) continue;
    if (!isShared_) removeOutdated(group);
    missing.push_back(&group);
  }
  const auto build = [&](std::size_t job) {
    const Group& group = *missing[job];
    std::vector<std::string> standard = group.headers;
    std::erase_if(standard, [](const std::string& name) { return !isStandardHeader(name); });
    auto built = precompile(options_.root, group.model, group.headers, group.file);
    if (!built && standard != group.headers)
      built = precompile(options_.root, group.model, standard, group.file);
    const PrecompiledNote note{checksumOfPrecompiled(group.file),
                               built.value_or(std::vector<Dependency>())};
    writeFileAtomically(noteOf(group.file), encode(note));
    return std::string(built ? "precompiled" : "could not precompile");
  };
  std::size_t done = 0;
  if (!missing.empty()) reporter.progress("Precompiling headers", 0, missing.size());
  runInWorkers(
      missing.size(), options_.workers, build, [&](std::size_t job, const JobResult& result) {
        reporter.detail(fmt::format("{} the outside headers of {}{}",
                                    result.failure.empty() ? result.bytes : "to precompile",
                                    counted(missing[job]->members.size(), "unit"),
                                    result.failure.empty() ? "" : " " + result.failure));
        reuseIfCurrent(*missing[job]);
        reporter.progress("Precompiling headers", ++done, missing.size());
      });
}

std::optional<Path> PrecompiledHeaders::fileFor(const Unit& unit) const {
  Group* const* group = lookUp(groupOf_, &unit);
  return group != nullptr && isFile((*group)->file) ? std::optional((*group)->file) : std::nullopt;
}

std::vector<Dependency> PrecompiledHeaders::dependenciesFor(const Unit& unit) const {
  Group* const* group = lookUp(groupOf_, &unit);
  return group != nullptr ? (*group)->dependencies : std::vector<Dependency>();
}

}  // namespace rehome
