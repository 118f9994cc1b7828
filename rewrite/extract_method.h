#pragma once

#include "index/units.h"
#include "rewrite/declarator.h"
#include "rewrite/plan.h"
#include "static_checks/extraction.h"

namespace rehome {

/// Prints a checked extraction. The facts must come from thorough parses. Throws CannotEdit.
Plan planExtraction(const Extraction& extraction, const Evidence& evidence, const Units& units);

/// The new function's declaration on one line, for a preview.
std::string signatureOf(const Extraction& extraction, const Evidence& evidence);

/// The parts of the new function and of its call.
class ExtractedText {
 public:
  ExtractedText(const Extraction& extraction, const Evidence& evidence);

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

  /// With its template header, and without the last semicolon or brace.
  Text signature(const Setting& setting, const std::string& end) const;
  /// The new function's statements, indented. Records what it rearranges.
  Text statements(const std::string& indentation, Plan& plan) const;
  /// What takes the fragment's place, statement by statement.
  std::vector<Text> call(const std::string& indentation) const;

  /// The types that the signature names.
  std::vector<const SpelledType*> types() const;
  std::vector<std::string> standardHeaders() const;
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

  Text name(LocalId id, Piece::Kind kind = Piece::Kind::Names) const;
  Text newName(Piece::Kind kind) const;
  Text copy(Span span) const;
  bool leavesWithTrue() const;
  Text rewrittenExit(const Jump& jump) const;
  Text assignments(Span statement) const;
  Text lastStatement() const;
  Text resultDeclaration() const;

  const Extraction& extraction_;
  const FunctionBody& body_;
  const Evidence& evidence_;
  DeclaratorStyle style_;
  std::string resultName_;
};

}  // namespace rehome
