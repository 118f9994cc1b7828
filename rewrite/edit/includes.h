// Adds the includes and forward declarations that new code needs, and no others.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <string_view>
#include "index/project/units.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

/// True if that is the header to include for the symbol, as <vector> is for std::vector.
bool isHeaderFor(const std::string& header, const Symbol& symbol);

/// True if one of the files has one of the words.
bool mayDeclareAny(const std::set<std::string>& files, const std::set<std::string_view>& names,
                   const Evidence& evidence);

class Includes {
 public:
  /// The facts must come from thorough parses, which record every inclusion.
  Includes(const Evidence& evidence, const Units& units);

  /// Makes the symbol's header visible in the file. `origin` is a file in which it is visible now.
  void need(const std::string& file, const Symbol& symbol, const std::string& origin);
  /// For use in the body of the class `user`: a forward declaration where one will do.
  void needDeclaration(const Symbol& user, const Symbol& symbol, const std::string& origin);
  void needStandardHeader(const std::string& file, const std::string& name);

  /// A header that the plan creates, which may then both include and be included.
  void expect(const NewFile& header) { siblings_[header.path] = header.sibling; }
  /// Makes one of the project's headers visible in the file.
  void needHeader(const std::string& file, const std::string& header);
  /// The files that get a new #include of the header.
  std::vector<std::string> includersOf(const std::string& header) const;

  /// The line by which a new source includes its own header, before all others.
  std::string includeFirst(const std::string& source, const std::string& header);
  /// Gives the file an #include that another one has.
  void needLike(const std::string& file, const Inclusion& model);
  /// For an #include that leaves a header: the files with new code that needs it get their own.
  void handOver(const Inclusion& inclusion);
  /// The forward declarations that a new `user` needs in its own namespace, to stand right above
  /// it.
  /// Its offset says where that is, and it must outlive the edits.
  std::string takeDeclarationsFor(const Symbol& user, const std::string& indentation);

  /// The file and all that it includes, directly or not. Its own #include of `without` is ignored.
  std::set<std::string> closureOf(const std::string& file, const std::string& without = "") const;
  /// In the order of the text.
  std::vector<Inclusion> inclusionsOf(const std::string& file) const;
  /// What the new code in the file uses.
  std::vector<const Symbol*> neededIn(const std::string& file) const {
    return valueAt(needed_, file);
  }

  /// Throws CannotEdit.
  std::vector<Edit> edits() const;

 private:
  struct ForwardDeclaration {
    const Symbol* user;
    const Symbol* symbol;
  };

  const Inclusion* systemHeaderFor(const Symbol& symbol, const std::string& origin) const;
  std::string spellingOf(const std::string& header, const std::string& from) const;
  bool seesOnlyConditionally(const std::string& file, const std::string& header) const;
  bool reliesOnForcedInclude(const std::string& file, const std::string& header,
                             const std::string& origin) const;
  bool isDeclared(const ForwardDeclaration& wanted) const;
  std::vector<Edit> declare(const Symbol& user, const std::vector<const Symbol*>& symbols) const;
  void add(const Inclusion& inclusion);
  void checkMayBeRepeated(const Inclusion& added) const;

  const Evidence& evidence_;
  const Units& units_;
  std::map<std::string, std::map<std::string, Inclusion>>
      inclusions_;                               ///< By includer and included.
  std::map<std::string, std::string> siblings_;  ///< By new header.
  std::vector<Inclusion> added_;
  std::map<std::string, std::vector<const Symbol*>> needed_;
  std::vector<ForwardDeclaration> forwardDeclarations_;
};

}  // namespace rehome
