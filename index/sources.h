#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include <cstdint>
#include <string_view>
#include <utility>
#include "index/syntax/source_text.h"
#include "support/hash.h"
#include "support/os/files.h"

namespace rehome {

/// How another version of a project differs from the files on the disk.
struct Overlay {
  std::map<std::string, std::string> texts;
  /// Left out of the catalogue, though an #include still finds them.
  std::set<std::string> absent;
  /// For each source that the build does not know yet, the one whose commands it borrows.
  std::map<std::string, std::string> siblings;
};

/// The project's files, each as it was when first read. Paths are relative to the root, or
/// absolute.
class Sources {
 public:
  explicit Sources(Path root, Overlay overlay = {})
      : root_(std::move(root)), overlay_(std::move(overlay)) {}

  const Path& root() const { return root_; }
  const Overlay& overlay() const { return overlay_; }
  /// The file's present bytes, which are not kept. Nothing if it cannot be read.
  std::optional<std::string> read(const std::string& path, std::size_t most = kLargestRead) const;
  /// Empty for a file that an edit is about to create. Throws Error if the file cannot be read, or
  /// has vanished since it was catalogued.
  const SourceText& text(const std::string& path) const;
  /// The first line with that word, or 0. It is a plain search, for files that the catalogue skips
  /// too. Damaged UTF-16 may hold any word, so it gives 1; a file that cannot be opened gives 0.
  std::uint32_t lineMentioning(const std::string& path, std::string_view word) const;
  /// 0 if the file cannot be read.
  Hash hash(const std::string& path) const;
  /// Records the hash of a file that the caller has read, so that `hash` need not read it again.
  void remember(const std::string& path, Hash content) { hashes_.emplace(path, content); }

 private:
  Path root_;
  Overlay overlay_;
  mutable std::map<std::string, std::unique_ptr<SourceText>> texts_;
  mutable std::map<std::string, Hash> hashes_;
};

}  // namespace rehome
