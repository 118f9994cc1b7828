// Where members go in a class's body, for every refactoring that adds or removes one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rewrite/edit/layout.h"
#include "static_checks/evidence.h"

namespace rehome {

class ClassBody {
 public:
  /// Throws CannotEdit if the facts do not hold the class's definition.
  ClassBody(const Symbol& owner, const Evidence& evidence);

  /// The indentation of its members.
  const std::string& indentation() const { return indentation_; }
  /// Such as " public:", indented as its labels are.
  std::string label(Access access) const;
  /// The whole definition with its comment; for a nested class, that of the outermost.
  DeclarationLayout outermostLayout() const;

  /// Which of the methods with its access a new member follows.
  struct Neighbour {
    std::string name;                     ///< The member's own. It follows the most similar one.
    std::optional<std::size_t> position;  ///< Overrides that. It wraps around after the last.
  };

  /// In order of preference: after a method of a section with that access, by default the last one
  /// above the fields; in such a section without methods; or in a new one. `member` is indented
  /// already. It goes after `notBefore`.
  Edit insert(const Text& member, Access access, Offset notBefore = 0,
              const Neighbour& neighbour = {}) const;
  /// At the top of the first section with that access, where constants stand; else as `insert`.
  Edit insertFirst(const Text& member, Access access) const;
  /// After the last field, so that the others keep their order in a list of initialisers.
  Edit insertField(const Text& field, Access access) const;
  /// For a class on one line: starts its members on a line of their own.
  std::vector<Edit> openUp() const;
  /// Removes the member, and the label of a section that it leaves empty, unless that is `kept`.
  Edit remove(Span member, const std::set<Access>& kept = {}) const;
  /// Puts `public:` before the members and the old label after them, so that their order stays.
  std::vector<Edit> makePublic(const std::vector<const Symbol*>& members) const;

 private:
  struct Section {
    Access access;
    Span label;  ///< Empty for the one that the brace opens.
    Span content;
    bool isPlain = true;  ///< Qt's signals and slots take no ordinary member.
  };

  struct Anchor {
    const Symbol* method;
    DeclarationLayout layout;
  };

  const Anchor& choose(const std::vector<Anchor>& anchors, const Neighbour& neighbour) const;
  /// Null if the span has none.
  const Symbol* firstFieldIn(Span span, Access access) const;
  void findSections(std::size_t open);
  std::string labelIndentation() const;
  Edit insertAfterMember(Offset end, const Text& member, std::size_t blankLines) const;
  const Section& sectionAt(Offset offset) const;
  Span extentOf(const Symbol& member) const;

  const Symbol& owner_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::vector<Section> sections_;
  std::string indentation_;
};

}  // namespace rehome
