#include "index/catalogue/catalogue_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "index/catalogue/borrowed_code.h"
#include "index/project/header_finder.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/encoding.h"
#include "support/text.h"

namespace rehome {
namespace {

struct StoredOutline {
  Hash content = 0;
  FileOutline outline;
};

/// Why a file cannot be analysed; empty if it can.
std::string defectOf(const std::optional<std::string>& bytes) {
  if (!bytes) return "it cannot be read. Check its permissions";
  if (bytes->size() > kLargestFile) return "it is larger than 16 MiB. Exclude it";
  if (const auto encoding = wideEncodingOf(*bytes))
    return fmt::format("it is {}, which Clang does not read. Save it as UTF-8", *encoding);
  if (looksWide(*bytes)) return "it is full of zero bytes. If it is UTF-16, save it as UTF-8";
  return "";
}

/// Compilers accept a zero byte, so the file is still read.
void warnOfZeroByte(const std::string& path, std::string_view bytes, const Reporter& reporter) {
  const std::size_t zero = bytes.find('\0');
  if (zero == std::string_view::npos) return;
  reporter.warn(fmt::format("{}:{}: it holds a zero byte. If the file is UTF-16, save it as UTF-8.",
                            printablePath(path), lineNumberAt(bytes, zero)));
}

/// Each path, and whether only the compilation database leads to it, as into a build folder.
std::map<std::string, bool> pathsOf(const IndexOptions& options, const CompileDatabase& database,
                                    const ProjectFiles& listed) {
  std::map<std::string, bool> paths;
  for (const std::string& path : listed.sources) paths.emplace(path, false);
  for (const auto& [path, text] : options.overlay.texts) paths.emplace(path, false);
  for (const Unit& unit : database.units) {
    if (!unit.file.starts_with('/')) paths.emplace(unit.file, isCppSource(unit.file) || unit.isC);
    // What -include names, whatever its suffix.
    for (const std::string& word : unit.flags.options) {
      if (!word.starts_with('/')) continue;
      const std::string path = relativeIfUnder(word, options.root);
      if (std::ranges::binary_search(listed.others, path)) paths.emplace(path, false);
    }
  }
  return paths;
}

/// `#define TOOL "configure"` names a file too.
bool opensLikeHeader(const Path& path) {
  constexpr std::size_t kOpening = 1 << 12;
  const std::string text = tryReadFile(path, kOpening).value_or("");
  return !isNoCode(path.native()) &&
         (hasSubstring(text, "#pragma once") || hasSubstring(text, "#ifndef "));
}

/// The project's files that this one includes though they lack a header's suffix, as in
/// `#include <Eigen/Core>`, or names in a macro for an #include.
std::vector<std::string> oddHeadersOf(const CatalogueFile& file, const Path& root,
                                      const ProjectFiles& listed, HeaderFinder& finder) {
  std::vector<std::string> headers;
  for (const HeaderName& header : file.outline.headerNames.names) {
    if (hasHeaderSuffix(header.name)) continue;
    for (const Path& found : finder.find(header, (root / file.path).parent_path())) {
      std::string path = relativeIfUnder(realPath(found), root);
      if (std::ranges::binary_search(listed.others, path) &&
          (header.isIncluded || opensLikeHeader(found)))
        headers.push_back(std::move(path));
    }
  }
  return headers;
}

}  // namespace

Catalogue readCatalogue(const IndexOptions& options, const CompileDatabase& database,
                        const std::set<std::string>& searchFolders, Sources& sources, Store& store,
                        const Reporter& reporter) {
  std::vector<CatalogueFile> files;
  std::vector<std::string> skipped;
  std::vector<std::pair<std::string, std::string>> fresh;
  warnOfAbsolutePatterns(options.excluded, options.original.value_or(options.root), reporter);
  FileRoles roles(options.root, options.excluded);
  HeaderFinder finder(options.root, searchFolders);
  const ProjectFiles listed = listFiles(options.root, reporter);
  auto pending = pathsOf(options, database, listed);
  std::set<std::string> claimed;
  std::set<std::string> seen = options.overlay.absent;
  while (!pending.empty()) {
    const auto [path, isGenerated] = *pending.begin();
    pending.erase(pending.begin());
    if (!seen.insert(path).second) continue;
    CatalogueFile file{path, roles.of(path)};
    if (file.role == FileRole::Borrowed) file.whyNotOwn = "marked in .gitattributes";
    if (roles.isClaimed(path)) claimed.insert(path);
    if (isGenerated && file.role != FileRole::Excluded) file.role = FileRole::Generated;
    const auto skip = [&](std::string_view defect) {
      if (file.role != FileRole::Excluded)
        reporter.warn(fmt::format("skipped {}: {}.", printablePath(file.path), defect));
      skipped.push_back(file.path);
    };
    auto bytes = sources.read(path, kLargestFile + 1);
    if (const std::string defect = defectOf(bytes); !defect.empty()) {
      skip(defect);
      continue;
    }
    if (file.role != FileRole::Excluded) warnOfZeroByte(path, *bytes, reporter);
    file.size = bytes->size();
    file.content = hashOf(*bytes);
    sources.remember(path, file.content);
    const std::string slot = options.revisionCache ? toHex(file.content) : path;
    auto stored = decode<StoredOutline>(store.load(Store::Table::Outlines, slot).value_or(""));
    if (!stored || stored->content != file.content) {
      stored = {file.content, outlineOf(SourceText(std::move(*bytes)))};
      fresh.emplace_back(slot, encode(*stored));
    }
    file.outline = std::move(stored->outline);
    if (file.outline.nestsTooDeep) {
      skip(fmt::format("its brackets nest more than {} deep. Exclude it", kDeepestBrackets));
      continue;
    }
    if (file.role == FileRole::Own && file.outline.saysGenerated) file.role = FileRole::Generated;
    for (std::string& header : oddHeadersOf(file, options.root, listed, finder))
      pending.emplace(std::move(header), false);
    files.push_back(std::move(file));
  }
  std::ranges::sort(files, {}, &CatalogueFile::path);
  markBorrowedCode(files, options.root, listed, claimed);
  if (!fresh.empty()) {
    const Store::Batch batch(store);
    for (const auto& [slot, bytes] : fresh) store.save(Store::Table::Outlines, slot, bytes);
  }
  reporter.detail(
      fmt::format("catalogued {}, {} of them anew", counted(files.size(), "file"), fresh.size()));
  return Catalogue(std::move(files), std::move(skipped));
}

}  // namespace rehome
