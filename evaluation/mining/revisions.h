// A repository's files as outlines, read straight from its objects.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "index/catalogue/catalogue.h"
#include "support/git/git.h"
#include "support/ignore_rules.h"

namespace rehome {

/// One version of one file. Its tokens and its outline are made when first asked for.
class FileVersion {
 public:
  explicit FileVersion(std::string bytes) : bytes_(std::move(bytes)) {}

  std::string_view bytes() const { return text_ ? text_->bytes() : bytes_; }
  const SourceText& text();
  const FileOutline& outline();

 private:
  std::string bytes_;
  std::unique_ptr<SourceText> text_;
  std::unique_ptr<FileOutline> outline_;
};

class Revisions {
 public:
  Revisions(const Repository& repository, const std::vector<std::string>& excluded)
      : repository_(repository), excluded_(excluded) {}

  const Repository& repository() const { return repository_; }
  /// True for C++ that is neither a test, nor vendored, nor excluded.
  bool isOwnCode(const std::string& path) const;

  /// An empty id gives an empty file. The reference lasts until the next `trim`.
  FileVersion& version(const std::string& blob);
  /// Forgets the versions that are held, if they are many.
  void trim();

  /// The files and the headers of the tree that they may include, directly or not.
  std::vector<std::string> closureOf(const std::vector<std::string>& starts,
                                     const std::vector<TreeFile>& tree);
  /// Those of the sorted paths that the tree has.
  std::unique_ptr<Catalogue> catalogueOf(const std::vector<std::string>& paths,
                                         const std::vector<TreeFile>& tree);

 private:
  const Repository& repository_;
  IgnoreRules excluded_;
  std::map<std::string, FileVersion> versions_;
  std::size_t bytesHeld_ = 0;
};

}  // namespace rehome
