// Adds the includes and forward declarations that new code needs, and no others.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"

namespace rehome {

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

  std::vector<Edit> edits() const;

 private:
  struct ForwardDeclaration {
    const Symbol* user;
    const Symbol* symbol;
  };

  std::set<std::string> closureOf(const std::string& file) const;
  const Inclusion* systemHeaderFor(const Symbol& symbol, const std::string& origin) const;
  std::string spellingOf(const std::string& header, const std::string& from) const;
  bool isDeclared(const ForwardDeclaration& wanted) const;
  std::vector<Edit> declare(const Symbol& user, const std::vector<const Symbol*>& symbols) const;
  void add(const Inclusion& inclusion);

  const Evidence& evidence_;
  const Units& units_;
  std::map<std::string, std::map<std::string, Inclusion>>
      inclusions_;                               ///< By includer and included.
  std::map<std::string, std::string> siblings_;  ///< By new header.
  std::vector<Inclusion> added_;
  std::vector<ForwardDeclaration> forwardDeclarations_;
};

}  // namespace rehome
