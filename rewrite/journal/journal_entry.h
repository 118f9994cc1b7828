// One edit as the undo journal keeps it. The format is described in docs/formats.md, and every
// later version must read it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/os/files.h"

namespace rehome {

/// Nothing where the file does not exist.
using Content = std::optional<std::string>;

struct JournalFile {
  std::string path;  ///< Relative to the root.
  Content before;
  Content after;
};

struct JournalEntry {
  std::string description;
  std::vector<JournalFile> files;
};

std::string bytesOf(const JournalEntry& entry);

/// Throws Error if the file is damaged or of a newer format.
JournalEntry readJournalEntry(const Path& file);

}  // namespace rehome
