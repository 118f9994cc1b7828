#include "index/parse_outcome.h"

#include "support/os/files.h"
#include "support/text.h"

namespace rehome {
namespace {

bool looksGenerated(std::string_view header) {
  const std::string_view name = fileNameOf(header);
  return name.starts_with("ui_") || name.starts_with("moc_") || name.ends_with(".moc") ||
         name.starts_with("cmake_pch.") || hasSubstring(name, ".pb.") ||
         hasSubstring(name, ".tab.") || hasSubstring(header, "generated");
}

}  // namespace

std::string ParseOutcome::remedy() const {
  if (hasSubstring(firstError, "module '") || firstError.ends_with("name 'import'") ||
      firstError.ends_with("name 'module'"))
    return "rehome does not support C++20 modules, so exclude the files that import them.";
  if (!firstError.ends_with("' file not found"))
    return "If the build's compiler accepts it, give the build's flags with -p or --extra-arg.";
  const std::vector<std::string_view> quoted = split(firstError, "'");
  if (looksGenerated(quoted[quoted.size() - 2])) return "Build once, to generate that header.";
  return "Build once if the build generates that header. Otherwise install it, or give its folder "
         "with --extra-arg=-IDIR.";
}

}  // namespace rehome
