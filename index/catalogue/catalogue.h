// The first tier of the index: every file's outline, joined into one view of the project.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <cstdint>
#include "index/catalogue/outline.h"
#include "index/project/project_files.h"
#include "support/hash.h"

namespace rehome {

struct CatalogueFile {
  std::string path;
  FileRole role = FileRole::Own;
  std::size_t size = 0;
  FileOutline outline;
  Hash content = 0;
  std::string whyNotOwn;  ///< Such as "copyright Acme Inc"; empty where its path or top says so.

  bool mentions(std::string_view identifier) const;
  bool suppresses(std::uint32_t line) const;
};

struct CatalogueClass;

struct CatalogueFunction {
  const CatalogueFile* file = nullptr;
  const FunctionOutline* outline = nullptr;
  const CatalogueClass* owner = nullptr;  ///< Null for a free function.
  std::string name;                       ///< Qualified.
};

struct CatalogueClass {
  const CatalogueFile* file = nullptr;
  const ClassOutline* outline = nullptr;
  std::string name;  ///< Qualified, with namespace macros expanded.
  std::vector<const CatalogueFunction*> functions;
  std::vector<const CatalogueClass*> bases;
  std::vector<const MemberOutline*> membersByName;  ///< Overloads are in the order of the text.
  std::vector<std::string> paths;                   ///< See `files`.

  const MemberOutline* member(std::string_view memberName) const;
  std::span<const MemberOutline* const> membersNamed(std::string_view memberName) const;
  /// Its direct and indirect bases.
  std::vector<const CatalogueClass*> ancestors() const;
  bool derivesFrom(const CatalogueClass& base) const;
  /// True if it, or a base, has a virtual method of that name.
  bool hasVirtual(std::string_view methodName) const;
  /// The file that defines it, then those that define its methods.
  const std::vector<std::string>& files() const { return paths; }
};

class Catalogue {
 public:
  /// The files must be sorted by path.
  explicit Catalogue(std::vector<CatalogueFile> files, std::vector<std::string> skipped = {});
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  const std::vector<CatalogueFile>& files() const { return files_; }
  /// Source files that cannot be analysed, such as huge ones.
  const std::vector<std::string>& skipped() const { return skipped_; }
  const std::vector<CatalogueClass>& classes() const { return classes_; }
  const std::vector<CatalogueFunction>& functions() const { return functions_; }

  /// Differs whenever a file, its path or its role does.
  Hash fingerprint() const;

  const CatalogueFile* file(std::string_view path) const;
  /// The size of those of the files that it knows.
  std::size_t bytesOf(const std::vector<std::string>& paths) const;
  /// The class whose name stands at the offset.
  const CatalogueClass* classAt(std::string_view path, Offset offset) const;
  const CatalogueFunction* functionAt(std::string_view path, Offset offset) const;
  /// The classes of exactly this name if there are any, else those whose names end so.
  std::vector<const CatalogueClass*> classesNamed(std::string_view written) const;
  std::vector<const CatalogueFile*> filesMentioning(std::string_view identifier) const;
  const std::vector<const CatalogueFunction*>& functionsMentioning(
      std::string_view identifier) const;
  /// Those of them whose class, if they have one, has no member of that name.
  const std::vector<const CatalogueFunction*>& outsidersMentioning(
      std::string_view identifier) const;
  /// The functions that mention each identifier, in no order.
  const auto& mentions() const { return mentions_; }
  /// How many classes declare a member, and how many free functions exist, of this name.
  std::size_t namesakes(std::string_view identifier) const;

 private:
  void addFunctionsOf(const CatalogueFile& file);
  void linkFunctions();
  std::string expandMacros(std::string_view name) const;
  const CatalogueClass* nearestClass(std::string_view written, std::string_view scope,
                                     const CatalogueFile& from) const;
  const CatalogueClass* ownerOf(const std::string& scope, std::string_view name,
                                const CatalogueFile& from) const;

  std::vector<CatalogueFile> files_;
  std::vector<std::string> skipped_;
  std::vector<CatalogueClass> classes_;
  std::vector<CatalogueFunction> functions_;
  std::map<std::string, std::string, std::less<>> namespaceMacros_;
  std::unordered_map<std::string_view, std::vector<const CatalogueClass*>> classesByLastName_;
  std::unordered_map<std::string_view, std::vector<const CatalogueFunction*>> mentions_;
  std::unordered_map<std::string_view, std::size_t> namesakes_;
  // In the order of the files, and then of the text.
  std::vector<const CatalogueClass*> classesByPlace_;
  std::vector<const CatalogueFunction*> functionsByPlace_;
  // Filled in on demand.
  mutable std::map<std::string, std::vector<const CatalogueFunction*>, std::less<>> outsiders_;
  mutable std::unordered_map<std::string_view, std::vector<const CatalogueFile*>> filesByWord_;
  mutable std::size_t searchesOfFiles_ = 0;
};

}  // namespace rehome
