#include "rewrite/edit/prelude.h"
#include "static_checks/new_files.h"

namespace rehome {
namespace {

/// Empty unless the sibling and most sources in its folder begin with the same header.
std::string customaryFirstHeader(const std::string& sibling, const Evidence& evidence) {
  const auto firstOf = [&](const CatalogueFile& file) {
    const auto& edges = evidence.graph.includesOf(file);
    return edges.empty() || edges.front().to == nullptr ? "" : edges.front().to->path;
  };
  const std::string first = firstOf(*evidence.catalogue.file(sibling));
  std::size_t sources = 0;
  std::size_t alike = 0;
  for (const CatalogueFile& file : evidence.catalogue.files()) {
    if (!isCppSource(file.path) || folderOf(file.path) != folderOf(sibling)) continue;
    ++sources;
    alike += std::size_t(firstOf(file) == first);
  }
  constexpr std::size_t kFewest = 3;
  return alike >= kFewest && 2 * alike > sources &&
                 sourceOfHeader(first, evidence.catalogue, evidence.graph, evidence.units).empty()
             ? first
             : "";
}

}  // namespace

std::string preludeOfSource(const std::string& source, const std::string& sibling,
                            const std::string& header, Draft& draft) {
  draft.includes.expect({source, sibling});
  const std::string first = customaryFirstHeader(sibling, draft.evidence);
  std::string lines = first.empty() ? "" : draft.includes.includeFirst(source, first);
  if (!header.empty() && header != first) lines += draft.includes.includeFirst(source, header);
  return lines.empty() ? "" : lines + "\n";
}

}  // namespace rehome
