#include "index/catalogue/catalogue_reader.h"

#include <fmt/core.h>

#include <map>

#include "support/archive.h"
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
  return "";
}

/// Compilers accept a zero byte, so the file is still read. But UTF-16 without a byte order mark is
/// full of them, and would pass for a file that declares nothing.
void warnOfZeroByte(const std::string& path, std::string_view bytes, const Reporter& reporter) {
  const std::size_t zero = bytes.find('\0');
  if (zero == std::string_view::npos) return;
  reporter.warn(fmt::format("{}:{}: it holds a zero byte. If the file is UTF-16, save it as UTF-8.",
                            path, lineNumberAt(bytes, zero)));
}

/// Each path, and whether only the compilation database leads to it, as into a build folder.
std::map<std::string, bool> pathsOf(const IndexOptions& options, const CompileDatabase& database,
                                    const Reporter& reporter) {
  std::map<std::string, bool> paths;
  for (std::string& path : listSourceFiles(options.root, reporter))
    paths.emplace(std::move(path), false);
  for (const auto& [path, text] : options.overlay.texts) paths.emplace(path, false);
  for (const Unit& unit : database.units) {
    if (!unit.file.starts_with('/')) paths.emplace(unit.file, isCppSource(unit.file) || unit.isC);
  }
  for (const std::string& path : options.overlay.absent) paths.erase(path);
  return paths;
}

}  // namespace

Catalogue readCatalogue(const IndexOptions& options, const CompileDatabase& database,
                        Sources& sources, Store& store, const Reporter& reporter) {
  std::vector<CatalogueFile> files;
  std::vector<std::string> skipped;
  std::vector<std::pair<std::string, std::string>> fresh;
  warnOfAbsolutePatterns(options.excluded, options.original.value_or(options.root), reporter);
  FileRoles roles(options.root, options.excluded);
  for (const auto& [path, isGenerated] : pathsOf(options, database, reporter)) {
    CatalogueFile file{path, roles.of(path)};
    if (isGenerated && file.role != FileRole::Excluded) file.role = FileRole::Generated;
    const auto skip = [&](std::string_view defect) {
      if (file.role != FileRole::Excluded)
        reporter.warn(fmt::format("skipped {}: {}.", file.path, defect));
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
    files.push_back(std::move(file));
  }
  if (!fresh.empty()) {
    const Store::Batch batch(store);
    for (const auto& [slot, bytes] : fresh) store.save(Store::Table::Outlines, slot, bytes);
  }
  reporter.detail(
      fmt::format("catalogued {}, {} of them anew", counted(files.size(), "file"), fresh.size()));
  return Catalogue(std::move(files), std::move(skipped));
}

}  // namespace rehome
