#include "static_checks/surroundings/configurations.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// The first unqualified name of the body that is one of these.
std::optional<std::string> lookedUpAmong(const std::set<std::string_view>& names,
                                         const FunctionFacts& code, const Evidence& evidence) {
  const SourceText& text = evidence.text(code.file);
  for (const Use& use : code.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (use.subject == Subject::Symbol && used.kind != SymbolKind::Namespace &&
        code.body.contains(use.name.begin) && names.contains(used.name) &&
        !isMemberOrQualifiedAt(text, text.indexAt(use.name.begin)))
      return used.name;
  }
  return std::nullopt;
}

/// The inactive names that follow a type, as a declared one does.
std::vector<const Token*> inactiveDeclarators(const Region& region, const Evidence& evidence) {
  std::vector<const Token*> names;
  if (evidence.facts.file(region.file) == nullptr) return names;
  const SourceText& text = evidence.text(region.file);
  for (const BlindSpot& spot : evidence.facts.blindSpots(region.file)) {
    if (spot.cause != Blindness::Inactive || !region.span.contains(spot.offset)) continue;
    const Token& before = text.tokenBefore(spot.offset);
    const bool followsType = before.kind == TokenKind::Word
                                 ? !isOneOf(before.text, {"return", "else", "new", "case", "throw"})
                                 : isOneOf(before.text, {"*", "&", ">"});
    // In `const Name& x`, the name is itself a part of the type.
    const Token& after = text[text.indexAt(spot.offset) + 1];
    const bool isType =
        !isOneOf(before.text, {"class", "struct", "union", "enum", "namespace"}) &&
        (isOneOf(after.text, {"::", "&", "&&", "*"}) ||
         (after.isName() && !looksLikeMacro(after.text) && !after.text.starts_with("__")));
    if (followsType && !isType && !before.inDirective) names.push_back(&text.tokenAt(spot.offset));
  }
  return names;
}

}  // namespace

std::set<std::string_view> inactiveDeclarationsIn(const Region& region, const Evidence& evidence) {
  std::set<std::string_view> names;
  const CatalogueFile* file = evidence.catalogue.file(region.file);
  for (const Token* name : inactiveDeclarators(region, evidence)) {
    const auto isAround = [&](const FunctionOutline& one) {
      return one.body.contains(name->offset);
    };
    if (file == nullptr || !anyOf(file->outline.functions, isAround)) names.insert(name->text);
  }
  return names;
}

std::optional<std::string> nameDeclaredElsewhere(const FunctionFacts& code, const std::string& file,
                                                 const Evidence& evidence) {
  const Region whole{file, {0, evidence.text(file).size()}};
  return lookedUpAmong(inactiveDeclarationsIn(whole, evidence), code, evidence);
}

std::optional<std::string> nameCapturedElsewhere(const FunctionFacts& code,
                                                 const Region& statements,
                                                 const Evidence& evidence) {
  std::set<std::string_view> names;
  for (const Token* name : inactiveDeclarators(statements, evidence)) names.insert(name->text);
  return lookedUpAmong(names, code, evidence);
}

bool namesVaryingType(const FunctionFacts& code, Span part, const Evidence& evidence) {
  return anyOf(code.uses, [&](const Use& use) {
    const Symbol& alias = evidence.symbol(use.symbol);
    if (alias.kind != SymbolKind::Alias || alias.traits.isSystem || alias.id == code.symbol ||
        !part.contains(use.name.begin))
      return false;
    return conditionalDepthAt(directivesOf(evidence.text(alias.file)), alias.offset) > 0 ||
           anyOf(evidence.facts.declarationsOf(alias.id), [&](const FunctionFacts* declaration) {
             return namesVaryingType(*declaration, declaration->extent, evidence);
           });
  });
}

bool usesVaryingMacro(const Region& region, const Evidence& evidence) {
  return anyOf(evidence.text(region.file).tokensIn(region.span), [&](const Token& token) {
    return looksLikeMacro(token.text) &&
           variantsOfMacro(token.text, evidence.catalogue, evidence.sources).size() > 1;
  });
}

}  // namespace rehome
