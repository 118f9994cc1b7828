#include "cli/servers/server_settings.h"

#include "support/collections.h"

namespace rehome {

Settings settingsForJob(const Path& root, const FlagValues& flags, const Reporter& reporter) {
  Configuration configuration = configure(root, flags);
  for (const std::string& warning : configuration.warnings) reporter.warn(warning);
  if (valueAt(flags, "llm").empty()) configuration.settings.llm.spec = "off";
  if (valueAt(flags, "embedder").empty()) configuration.settings.embedder = {};
  return configuration.settings;
}

FlagValues withAbsolutePaths(FlagValues flags) {
  for (std::string& folder : flags["build-dir"]) folder = realPath(folder);
  return flags;
}

}  // namespace rehome
