#include "static_checks/surroundings/configurations.h"
#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>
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

/// Those that a source defines above its last #include.
std::set<std::string_view> macrosForHeaders(const std::string& file, const Evidence& evidence) {
  std::set<std::string_view> defined;
  std::set<std::string_view> seenByHeaders;
  if (!isCppSource(file)) return {};
  for (const Directive& line : directivesOf(evidence.text(file))) {
    if (line.name() == "define") defined.insert(line.word(2));
    if (line.name() == "include") seenByHeaders = defined;
  }
  return seenByHeaders;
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

bool mayRunOtherCode(const Symbol& symbol, const Evidence& evidence) {
  const auto hasDirective = [&](const Region& region) {
    return anyOf(evidence.text(region.file).tokensIn(region.span),
                 std::mem_fn(&Token::inDirective));
  };
  std::set<SymbolId> seen;
  for (std::vector pending{symbol.id}; !pending.empty();) {
    const Symbol& one = evidence.symbol(pending.back());
    pending.pop_back();
    if (one.id == 0 || one.traits.isSystem || !seen.insert(one.id).second) continue;
    if (one.kind == SymbolKind::Class) {
      const ClassFacts* known = evidence.facts.classFacts(one.id);
      if (known == nullptr || hasDirective({one.file, known->extent})) return true;
      append(pending, known->ancestors);
      for (const SymbolId id : known->members) {
        if (!evidence.symbol(id).isFunction()) pending.push_back(id);
      }
    }
    if (one.type.holding == Holding::Value) pending.push_back(one.type.classId);
    for (const FunctionFacts* code : evidence.facts.declarationsOf(one.id)) {
      if (hasDirective({code->file, code->extent}) ||
          usesVaryingMacro({code->file, {code->nameOffset, code->extent.end}}, evidence))
        return true;
      for (const Use& use : code->uses) pending.push_back(use.symbol);
    }
  }
  return false;
}

std::optional<std::string> macroChangingClasses(const FunctionFacts& code, const std::string& file,
                                                const Evidence& evidence) {
  if (!isCppSource(code.file)) return std::nullopt;
  std::vector<std::string_view> differing;
  std::ranges::set_symmetric_difference(macrosForHeaders(code.file, evidence),
                                        macrosForHeaders(file, evidence),
                                        std::back_inserter(differing));
  if (differing.empty()) return std::nullopt;
  std::set<const CatalogueFile*> headers;
  for (const Use& use : code.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    for (const SymbolId id : {used.id, used.parent, used.type.classId}) {
      const CatalogueFile* home = evidence.catalogue.file(evidence.symbol(id).file);
      if (evidence.symbol(id).kind != SymbolKind::Class || home == nullptr || !isHeader(home->path))
        continue;
      for (const CatalogueFile* header : evidence.graph.closureOf(*home)) headers.insert(header);
    }
  }
  const std::string_view* macro = findIf(differing, [&](std::string_view name) {
    return anyOf(headers, [&](const CatalogueFile* header) { return header->mentions(name); });
  });
  return macro != nullptr ? std::optional<std::string>(*macro) : std::nullopt;
}

bool usesVaryingMacro(const Region& region, const Evidence& evidence) {
  return anyOf(evidence.text(region.file).tokensIn(region.span), [&](const Token& token) {
    return looksLikeMacro(token.text) &&
           variantsOfMacro(token.text, evidence.catalogue, evidence.sources).size() > 1;
  });
}

}  // namespace rehome
