#pragma once

#include <map>
#include <memory>
#include <string>

#include "support/files.h"
#include "support/hash.h"
#include "support/source_text.h"

namespace rehome {

/// The project's files, each as it was when first read. Paths are relative to the root, or
/// absolute.
class Sources {
 public:
  explicit Sources(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  /// Empty if the file cannot be read.
  const SourceText& text(const std::string& path) const;
  /// 0 if the file cannot be read.
  Hash hash(const std::string& path) const;
  /// Notes the content that someone else has just read.
  void remember(const std::string& path, Hash content) { hashes_.emplace(path, content); }

 private:
  Path root_;
  mutable std::map<std::string, std::unique_ptr<SourceText>> texts_;
  mutable std::map<std::string, Hash> hashes_;
};

}  // namespace rehome
