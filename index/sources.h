#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "index/syntax/source_text.h"
#include "support/hash.h"
#include "support/os/files.h"

namespace rehome {

/// Another version of a project, as what it differs in from the disk.
struct Overlay {
  std::map<std::string, std::string> texts;
  std::set<std::string>
      absent;  ///< Left out of the catalogue, though an #include still finds them.
};

/// The project's files, each as it was when first read. Paths are relative to the root, or
/// absolute.
class Sources {
 public:
  explicit Sources(Path root, Overlay overlay = {})
      : root_(std::move(root)), overlay_(std::move(overlay)) {}

  const Path& root() const { return root_; }
  const Overlay& overlay() const { return overlay_; }
  /// As it is now, without remembering it.
  std::optional<std::string> read(const std::string& path, std::size_t most = kLargestRead) const;
  /// Empty if the file cannot be read.
  const SourceText& text(const std::string& path) const;
  /// The first line with that word, by a plain search that suits huge files and UTF-16 too; else 0.
  std::uint32_t lineMentioning(const std::string& path, std::string_view word) const;
  /// 0 if the file cannot be read.
  Hash hash(const std::string& path) const;
  /// Notes the content that someone else has just read.
  void remember(const std::string& path, Hash content) { hashes_.emplace(path, content); }

 private:
  Path root_;
  Overlay overlay_;
  mutable std::map<std::string, std::unique_ptr<SourceText>> texts_;
  mutable std::map<std::string, Hash> hashes_;
};

}  // namespace rehome
