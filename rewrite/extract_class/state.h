// The fields of an extracted class with their constructors and accessors, and the host's side of
// them: its new member, its initialisers and its remaining uses.
#pragma once

#include <string>
#include <utility>
#include <vector>
#include "index/catalogue/outline.h"
#include "rewrite/draft.h"
#include "rewrite/edit/layout.h"
#include "rewrite/edit/placement.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/extract_class/extract_class.h"

namespace rehome {

class StateWriter {
 public:
  /// `indentation` is that of the new class's members.
  StateWriter(const ExtractedClass& extracted, std::string indentation, Draft& draft);

  /// Declarations with the access that each gets, in the order in which they are initialised.
  /// Those on neighbouring lines make one text.
  std::vector<std::pair<Access, Text>> cutFields();
  std::vector<Text> accessors() const;

  /// Those that the class needs. Each is defined where the host's own is: in the class or outside.
  std::vector<const Construction*> constructors() const;
  Text constructorInClass(const Construction& construction);
  Text constructorOutside(const Construction& construction, const Placement& placement);

  /// `above` goes in front of the new member.
  void changeHost(const Text& above);

 private:
  Text respelled(const FunctionFacts& code, Span span, const NameScope& scope) const;
  void provideInClass(const FunctionFacts& code, Span span);
  Text parametersOf(const Construction& construction, const NameScope& scope) const;
  Text initialisersAndBody(const Construction& construction, const Text& head,
                           const NameScope& scope, const std::string& indentation) const;
  DeclarationLayout layoutOfField(const MovedField& field) const;
  Text memberName() const;
  void rewriteUses(const FieldAccess& access);
  void rewriteInitialisers(const Construction& construction);

  const ExtractedClass& extracted_;
  const Move& first_;
  std::string indentation_;
  Draft& draft_;
  const Evidence& evidence_;
  NameScope scope_;  ///< Inside the class.
};

}  // namespace rehome
