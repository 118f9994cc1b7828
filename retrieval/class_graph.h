#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "index/project/include_graph.h"

namespace rehome {

using Classes = std::vector<const CatalogueClass*>;

/// How the project's own classes stand to each other, from the catalogue alone. It sees through
/// what defeats a parse: missing headers, containers and smart pointers of other libraries.
class ClassGraph {
 public:
  ClassGraph(const Catalogue& catalogue, const IncludeGraph& includes);

  /// The class that a name most likely means in that file, or null.
  const CatalogueClass* resolve(std::string_view name, const CatalogueFile& from) const;
  /// The classes that the declarations of its fields name.
  const Classes& heldBy(const CatalogueClass& owner) const;
  /// The classes with a field whose declaration names it.
  const Classes& ownersOf(const CatalogueClass& held) const;
  const Classes& declaring(std::string_view member) const;
  bool declares(const CatalogueClass* known, std::string_view member) const;
  /// The classes of the file, and of the header or source that has its name and folder.
  const Classes& inFilesOf(const CatalogueFile& file) const;

  /// True if the files of the first class name the second.
  bool knows(const CatalogueClass& known, const CatalogueClass& other) const;

 private:
  struct MentionCache {
    std::vector<const CatalogueFile*> files;
    std::unordered_map<const CatalogueClass*, bool> answers;
  };

  const Catalogue& catalogue_;
  const IncludeGraph& includes_;
  std::unordered_map<std::string_view, Classes> named_;
  std::unordered_map<std::string_view, Classes> declaring_;
  std::unordered_map<std::string_view, Classes> byStem_;
  std::unordered_map<const CatalogueClass*, Classes> held_;
  std::unordered_map<const CatalogueClass*, Classes> owners_;
  mutable std::unordered_map<const CatalogueClass*, MentionCache> mentions_;
};

}  // namespace rehome
