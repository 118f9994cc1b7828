#include "pipeline/left_out.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "pipeline/lookup/hosts.h"
#include "support/collections.h"

namespace rehome {

std::vector<LeftOut> leftOutUnder(const std::vector<std::string>& paths,
                                  const Catalogue& catalogue) {
  std::set<std::string_view> withOwnCode{""};
  for (const CatalogueFile& file : catalogue.files()) {
    if (file.role != FileRole::Own) continue;
    for (auto folder = folderOf(file.path); withOwnCode.insert(folder).second;)
      folder = folderOf(folder);
  }
  std::map<std::string_view, LeftOut> byPath;
  for (const CatalogueFile& file : catalogue.files()) {
    if (!contains(std::array{FileRole::Vendored, FileRole::Borrowed, FileRole::Generated},
                  file.role) ||
        !anyOf(paths, [&](const std::string& path) { return liesUnder(file.path, path); }))
      continue;
    std::string_view path = file.path;
    while (!withOwnCode.contains(folderOf(path))) path = folderOf(path);
    const std::string reason =
        file.whyNotOwn.empty() ? std::string(describe(file.role)) : file.whyNotOwn;
    LeftOut& part = byPath.try_emplace(path, LeftOut{file.path, 0, reason}).first->second;
    while (!liesUnder(file.path, part.path)) part.path = std::string(folderOf(part.path));
    ++part.files;
  }
  std::vector<LeftOut> parts;
  parts.reserve(byPath.size());
  for (auto& [path, part] : byPath) parts.push_back(std::move(part));
  std::ranges::stable_sort(parts, std::greater(), &LeftOut::files);
  return parts;
}

std::string describeRoleOf(const CatalogueFile& file) {
  return file.whyNotOwn.empty() ? std::string(describe(file.role))
                                : fmt::format("{} ({})", describe(file.role), file.whyNotOwn);
}

}  // namespace rehome
