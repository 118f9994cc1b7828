// Replaces several files as nearly at once as a file system allows.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rewrite/journal/journal_entry.h"
#include "static_checks/refusal.h"
#include "support/error.h"

namespace rehome {

struct Replacement {
  std::string path;  ///< Relative to the root.
  Content content;   ///< Nothing deletes the file.
};

/// Writes each new content beside its file, so that a full disk stops it before any file is
/// touched. Its members throw Error.
class StagedFiles {
 public:
  StagedFiles(const Path& root, std::vector<Replacement> replacements,
              const std::function<void()>& beforeStep);
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();

  void stage();
  void commit();

 private:
  const Path& root_;
  std::vector<Replacement> replacements_;
  const std::function<void()>& beforeStep_;
  std::vector<std::string> ofOtherOwners_;
};

/// Removes what a process that died may have staged for the file.
void removeStagedCopy(const Path& file);

/// Nothing for a file that may be replaced, or created.
std::optional<Refusal> whyNotReplaceable(const Path& root, const std::string& path);

/// For a system call that has just failed.
Error diskFailure(const Path& path);
void flushFolderOf(const Path& file);

}  // namespace rehome
