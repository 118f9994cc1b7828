#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/clang/common_headers.h"
#include "index/clang/parsing.h"
#include "index/index_options.h"

namespace rehome {

/// Keeps the sets of common_headers.h in the cache's folder, so that after an edit of one source,
/// only that source needs parsing.
class KeptHeaders {
 public:
  KeptHeaders(const Catalogue& catalogue, const IncludeGraph& graph, const IndexOptions& options,
              Path folder);

  /// A set that the unit has used, its own first, if the headers are unchanged; else null.
  /// `outside` is the precompiled header that it must rest on.
  const SharedHeaders* find(const Unit& unit, const std::optional<Path>& outside);
  /// Where to precompile a set.
  Path fileFor(const CommonHeaders& set) const;
  /// Removes a set of several units instead, if the sets already take half of the cache.
  void keep(const CommonHeaders& set, const SharedHeaders& headers,
            const std::optional<Path>& outside);
  void discard(const Path& file) const;

 private:
  void readUsers();
  Hash stampOf(const SharedHeaders& headers, const std::optional<Path>& outside) const;
  std::optional<SharedHeaders> load(const Path& file, const std::optional<Path>& outside) const;

  const Catalogue& catalogue_;
  const IncludeGraph& graph_;
  const IndexOptions& options_;
  Path folder_;
  std::multimap<Hash, Path> filesOfUser_;
  std::map<Path, std::optional<SharedHeaders>> loaded_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace rehome
