// The parts of an extracted function and of its call.
#pragma once

#include "rewrite/draft.h"
#include "rewrite/edit/declarator.h"
#include "static_checks/extract/extract.h"

namespace rehome {

class ExtractedText {
 public:
  /// `model` is the copy from which the function takes its text. A lone extraction is its own
  /// model.
  ExtractedText(const Extraction& extraction, const Extraction& model, const Evidence& evidence);

  /// Where a signature stands, which decides how its types are spelled.
  struct Setting {
    std::string file;
    NameScope resultScope;
    NameScope scope;
    std::string specifiers;
    std::string qualifier;
    std::string indentation;
    bool isDefinition = true;
  };

  /// The statements go to another scope than their function's, where names may need qualifiers.
  void leaveFor(const NameScope& scope);

  /// With its template header, and without the last semicolon or brace.
  Text signature(const Setting& setting, const std::string& end) const;
  /// The whole function. Records what it rearranges.
  Text definition(const Setting& setting, Plan& plan) const;
  /// Puts the call in the fragment's place.
  void replaceFragment(Plan& plan) const;
  /// Inserts `member`, which is its declaration or its definition, after the types that it names.
  void addTo(const Symbol& owner, const Text& member, Access access, Plan& plan) const;
  /// Lets the class's header see the types of the signature.
  void provideTypes(const Symbol& owner, Includes& includes) const;

  /// The types that the signature names.
  std::vector<const SpelledType*> types() const;
  std::vector<std::string> standardHeaders() const;
  /// True if the fragment's function has that specifier, such as `inline`.
  bool originSays(std::string_view word) const;
  /// "constexpr " or "consteval " if the fragment's function is, since what it calls must be too.
  std::string evaluation() const;
  bool deducesResult() const;
  bool isTemplate() const;

 private:
  std::string spelled(const SpelledType& type, const Setting& setting,
                      const NameScope& scope) const;
  Text templateHeader(const Setting& setting) const;
  Text parameter(const ExtractedParameter& parameter, const Setting& setting) const;
  Text head(const Setting& setting) const;
  std::string deducedName(const ExtractedParameter& parameter) const;
  std::string inPlace(const SpelledType& type) const;
  std::string typeOf(const LiteralParameter& literal) const;

  Text name(LocalId id, Piece::Kind kind = Piece::Kind::Names) const;
  Text name(const LiteralParameter& literal, Piece::Kind kind) const;
  Text newName(Piece::Kind kind) const;
  Text copy(Span span) const { return moved_.copy(span); }
  Text statements(const std::string& indentation, Plan& plan) const;
  Text ownComments(const std::string& indentation) const;
  bool leavesWithTrue() const;
  Text rewrittenExit(const Jump& jump) const;
  Text assignments(Span statement) const;
  Text declarationOf(LocalId id) const;
  Text lastStatement() const;

  // call.cpp
  std::vector<Text> call(const std::string& indentation) const;
  std::vector<Text> declarationsBeforeCall() const;
  Text emptyVariable(const SpelledType& type, const Text& variable) const;
  Text callee() const;
  Text argument(LocalId id) const;
  std::vector<Text> arguments() const;
  Text bodyOfIf(const Text& statement, const std::string& indentation) const;
  Text jumpAfterCall() const;
  Text resultDeclaration() const;

  const Extraction& extraction_;
  const Extraction& model_;
  const FunctionBody& body_;
  const Evidence& evidence_;
  DeclaratorStyle style_;
  Rewriter moved_;  ///< For the text that goes into the function.
  bool leavesScope_ = false;
  std::string resultName_;
};

}  // namespace rehome
