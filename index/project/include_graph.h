#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "index/catalogue/catalogue.h"

namespace rehome {

/// Who includes whom, from the text alone: every branch of every #if counts.
class IncludeGraph {
 public:
  struct Edge {
    const CatalogueFile* from = nullptr;
    const CatalogueFile* to = nullptr;  ///< Null for a header from outside the project.
    const IncludeOutline* include = nullptr;
  };

  /// `searchFolders` are relative to the root. A name found in none is matched against path ends.
  IncludeGraph(const Catalogue& catalogue, const Path& root,
               const std::set<std::string>& searchFolders);

  const std::vector<Edge>& includesOf(const CatalogueFile& file) const;
  const std::vector<Edge>& includersOf(const CatalogueFile& file) const;
  /// The file and all that it includes, directly or not, nearest first.
  std::vector<const CatalogueFile*> closureOf(const CatalogueFile& file) const;
  /// The same without doubtful includes.
  std::vector<const CatalogueFile*> likelyClosureOf(const CatalogueFile& file) const;
  /// The file and all that include it, directly or not, nearest first.
  std::vector<const CatalogueFile*> dependantsOf(const CatalogueFile& file,
                                                 bool onlyUnconditional = false) const;
  /// True if the first file is the second or includes it. False for files outside the catalogue.
  bool reaches(std::string_view from, std::string_view to) const;

 private:
  std::size_t indexOf(const CatalogueFile& file) const { return &file - catalogue_.files().data(); }
  std::vector<const CatalogueFile*> walk(const CatalogueFile& start, bool forwards,
                                         bool IncludeOutline::* avoided) const;

  const Catalogue& catalogue_;
  std::vector<std::vector<Edge>> includes_;
  std::vector<std::vector<Edge>> includers_;
  mutable std::map<std::size_t, std::vector<bool>> closures_;
};

}  // namespace rehome
