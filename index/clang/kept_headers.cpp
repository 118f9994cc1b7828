#include "index/clang/kept_headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "index/cache/versions.h"
#include "index/clang/precompiled_headers.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

struct KeptNote {
  Hash stamp = 0;
  SharedHeaders headers;
};

Path sideFileOf(const Path& file, const char* extension) {
  return Path(file).replace_extension(extension);
}

Hash hashOfUser(const Unit& unit) {
  return hashOf(unit.file, hashOf(join(argumentsFor(unit), "\n")));
}

std::uintmax_t bytesOfFile(const Path& file) {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(file, missing);
  return missing ? 0 : size;
}

}  // namespace

KeptHeaders::KeptHeaders(const Catalogue& catalogue, const IncludeGraph& graph,
                         const IndexOptions& options, Path folder)
    : catalogue_(catalogue), graph_(graph), options_(options), folder_(std::move(folder)) {
  readUsers();
}

void KeptHeaders::readUsers() {
  for (const Path& list : entriesOf(folder_)) {
    if (list.extension() != ".users") continue;
    const Path file = sideFileOf(list, ".pch");
    bytes_ += bytesOfFile(file);
    for (const Hash user :
         decode<std::vector<Hash>>(tryReadFile(list).value_or("")).value_or(std::vector<Hash>()))
      filesOfUser_.emplace(user, file);
  }
}

/// libclang does not check a precompiled header for damage, and rejects it if a time has changed.
Hash KeptHeaders::stampOf(const SharedHeaders& headers, const std::optional<Path>& outside) const {
  Hash stamp = hashOf(tryReadFile(headers.file).value_or(""), indexVersion());
  const auto addTimeOf = [&](const Path& file) {
    std::error_code missing;
    const auto time = std::filesystem::last_write_time(file, missing).time_since_epoch();
    stamp = hashOf(fmt::format("{} {}", file.native(), time.count()), stamp);
  };
  addTimeOf(outside.value_or(""));
  for (const std::string& place : headers.sought) stamp = hashOf(isFile(place) ? place : "", stamp);
  for (const Dependency& header : headers.dependencies) {
    addTimeOf(options_.root / header.path);
    const CatalogueFile* file = catalogue_.file(header.path);
    if (file == nullptr) continue;
    // A new header can shadow one that was read.
    for (const IncludeGraph::Edge& edge : graph_.includesOf(*file))
      stamp = hashOf(edge.to != nullptr ? edge.to->path : "", stamp);
  }
  return stamp;
}

std::optional<SharedHeaders> KeptHeaders::load(const Path& file,
                                               const std::optional<Path>& outside) const {
  const Path noteFile = sideFileOf(file, ".note");
  auto note = decode<KeptNote>(tryReadFile(noteFile).value_or(""));
  const auto isReplaced = [&](const Dependency& header) {
    return options_.overlay.texts.contains(header.path);
  };
  if (note && anyOf(note->headers.dependencies, isReplaced)) return std::nullopt;
  const auto isUnchanged = [&](const Dependency& header) {
    return hashOf(tryReadFile(options_.root / header.path).value_or("")) == header.content;
  };
  if (!note || note->headers.file != file || !allOf(note->headers.dependencies, isUnchanged) ||
      note->stamp != stampOf(note->headers, outside)) {
    discard(file);
    return std::nullopt;
  }
  markAsUsed(noteFile);
  return std::move(note->headers);
}

const SharedHeaders* KeptHeaders::find(const Unit& unit, const std::optional<Path>& outside) {
  std::vector<Path> files;
  for (auto [entry, end] = filesOfUser_.equal_range(hashOfUser(unit)); entry != end; ++entry)
    files.push_back(entry->second);
  const Path own = fileFor({.users = {&unit}});
  std::ranges::stable_partition(files, [&](const Path& file) { return file == own; });
  for (const Path& file : files) {
    if (!loaded_.contains(file)) loaded_.emplace(file, load(file, outside));
    if (const auto& headers = loaded_.at(file)) return &*headers;
  }
  return nullptr;
}

Path KeptHeaders::fileFor(const CommonHeaders& set) const {
  Hash name = 0;
  for (const Unit* user : set.users) name ^= hashOfUser(*user);
  return folder_ / fmt::format("shared-{}.pch", toHex(name));
}

void KeptHeaders::keep(const CommonHeaders& set, const SharedHeaders& headers,
                       const std::optional<Path>& outside) {
  const std::uintmax_t bytes = bytesOfFile(headers.file);
  const bool isFull = (bytes_ + bytes) >> 20U >= options_.cacheMebibytes / 2;
  if (options_.revisionCache || (isFull && set.users.size() > 1)) return discard(headers.file);
  bytes_ += bytes;
  std::vector<Hash> users;
  for (const Unit* user : set.users)
    filesOfUser_.emplace(users.emplace_back(hashOfUser(*user)), headers.file);
  loaded_.erase(headers.file);
  try {
    writeFileAtomically(sideFileOf(headers.file, ".note"),
                        encode(KeptNote{stampOf(headers, outside), headers}));
    writeFileAtomically(sideFileOf(headers.file, ".users"), encode(users));
  } catch (const Error&) {
    discard(headers.file);  // A full disk costs only time.
  }
}

void KeptHeaders::discard(const Path& file) const {
  std::error_code ignored;
  for (const char* extension : {".users", ".note", ".pch", ".h"})
    std::filesystem::remove(sideFileOf(file, extension), ignored);
}

}  // namespace rehome
