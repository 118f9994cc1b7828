// Which code can see a file. IncludeGraph guesses one header for each #include, which serves to
// rank and to place code. Reach errs only towards "yes", so that an edit can rely on its "no".
//
// It needs no parse, because the preprocessor opens a file only where a directive or a flag names
// it, and Reach follows every such name:
//
// - in every branch of every #if, and through the search folders of all units together;
// - on the disk, so that a symbolic link, an odd suffix, the build folder and a folder outside the
//   root make no difference;
// - in macros. `#define CONFIG "a.h"` and -DCONFIG="a.h" count as including a.h, since a unit with
//   `#include CONFIG` must also hold that definition.
//
// A file whose text does not tell, as with `#include PATH_OF(a)` or `import shop;`, is open-ended:
// it may see everything, until a parse shows what it includes.
//
// Limits: a third party's header is taken to include a project's file only by a name that is
// written out somewhere, and the compiler's own folders are taken to include none.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "index/project/compile_database.h"
#include "index/project/include_graph.h"
#include "index/sources.h"

namespace rehome {

/// A file that the catalogue lacks, so that it gives no facts and is never edited.
struct UnparsedFile {
  enum class Kind : std::uint8_t {
    Source,      ///< Code that no parse covers: CUDA, SWIG, a source in UTF-16.
    QtForm,      ///< QML or a .ui file, which calls methods by name.
    Parsed,      ///< Part of a unit, such as a header in the build folder or outside the root.
    Unreadable,  ///< A source or a folder.
  };

  Kind kind = Kind::Source;
  Hash content = 0;
  bool isThirdParty = false;
};

class Reach {
 public:
  struct Project {
    const Catalogue& catalogue;
    const IncludeGraph& graph;
    const Sources& sources;
    const CompileDatabase& database;
    const CompileFlags& extra;
    const std::vector<std::string>& excluded;
  };

  explicit Reach(const Project& project);

  /// The file and all that name it, directly or not.
  const std::set<std::string>& includersOf(const std::string& file) const;
  /// The same, with the open-ended files and their includers.
  const std::set<std::string>& possibleIncludersOf(const std::string& file) const;
  bool mayInclude(const std::string& from, const std::string& to) const {
    return possibleIncludersOf(to).contains(from);
  }
  /// True if some file may include both. A header need not include what it uses, if its includers
  /// do.
  bool mayMeet(const std::string& file, const std::string& header) const;
  /// True if an unparsed source may include both, so that verification does not see them together.
  bool mayMeetUnparsed(const std::string& file, const std::string& header) const;

  const std::map<std::string, UnparsedFile>& unparsedFiles() const { return unparsed_; }
  /// The other paths under which the project's code knows the file, through hard links.
  std::vector<std::string> hardLinksOf(const std::string& file) const;

  const Catalogue& catalogue() const { return catalogue_; }
  const Sources& sources() const { return sources_; }

 private:
  using Files = std::set<std::string>;
  using Edges = std::map<std::string, Files>;
  class Builder;

  static Files closureOf(Files files, const Edges& edges);

  const Catalogue& catalogue_;
  const Sources& sources_;
  Edges includes_;
  Edges includers_;
  Files openEnded_;
  std::map<std::string, UnparsedFile> unparsed_;
  mutable Edges knownIncluders_;
  mutable Edges possibleIncluders_;
  mutable Edges met_;
  mutable Edges metUnparsed_;
};

}  // namespace rehome
