#pragma once

#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

struct FileSetting {
  std::string key;  ///< A key in a table is joined to it: [llm] url gives llm-url.
  std::vector<std::string> values;
  std::string origin;  ///< FILE:LINE
};

/// Throws Error if the file is not TOML.
std::vector<FileSetting> readSettingsFile(const Path& file);

}  // namespace rehome
