// Small questions and requests that each operating system answers in a way of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/os/files.h"

namespace rehome {

/// Where the system's own compilers are installed.
constexpr const char* kSystemPrefix = "/usr";

/// As a compiler's target begins, such as "x86_64" or "aarch64".
std::string machineArchitecture();

/// The file of the running program.
Path ownProgram();

/// Those that this process may run on.
unsigned availableCores();

/// From now on, a descendant whose parent exits becomes our child, so that we can wait for it.
void adoptOrphans();

/// From now on the heap grows in few large pages, which cost less to touch than many small ones.
void growHeapInHugePages();

struct FileTime {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;

  bool operator==(const FileTime&) const = default;
};

/// What a write to a file changes, besides its bytes.
struct FileStamp {
  FileTime statusChanged;
  FileTime modified;
  std::int64_t size = 0;

  bool operator==(const FileStamp&) const = default;
};

/// Nothing unless it is a regular file. A link is not followed.
std::optional<FileStamp> stampOf(const Path& file);

}  // namespace rehome
