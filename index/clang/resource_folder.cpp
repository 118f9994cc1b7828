#include "index/clang/resource_folder.h"

#include <optional>
#include <string>
#include <string_view>

#include "index/clang/parsing.h"
#include "support/os/files.h"
#include "support/os/installation.h"

namespace rehome::clang {
namespace {

/// Of "Debian clang version 19.1.7", "19".
std::string majorVersionIn(std::string_view banner) {
  const std::string_view beforeDot = banner.substr(0, banner.find('.'));
  return std::string(beforeDot.substr(beforeDot.rfind(' ') + 1));
}

std::optional<Path> findResourceFolder() {
  const auto libclang = libraryDefining("clang_createIndex");
  if (!libclang) return std::nullopt;
  const Path folder = libclang->parent_path() / "clang" / majorVersionIn(libclangVersion());
  if (!isFile(folder / "include/stddef.h")) return std::nullopt;
  return realPath(folder);
}

}  // namespace

std::vector<const char*> resourceFolderArguments() {
  static const std::optional<Path> folder = findResourceFolder();
  if (!folder) return {};
  return {"-resource-dir", folder->c_str()};
}

}  // namespace rehome::clang
