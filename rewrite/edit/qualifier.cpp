#include "rewrite/edit/qualifier.h"

#include "index/syntax/declarations.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool hasMember(SymbolId owner, const std::string& name, const FactBase& facts) {
  const ClassFacts* known = facts.classFacts(owner);
  const auto isNamed = [&](SymbolId id) {
    return facts.symbol(id).name == name && facts.symbol(id).kind != SymbolKind::Constructor;
  };
  return known != nullptr && (anyOf(known->members, isNamed) ||
                              anyOf(known->inherited, [&](const InheritedMember& member) {
                                return member.name == name;
                              }));
}

/// True if lookup would meet another thing of that name before it reaches the namespace `home`.
bool isHidden(const std::string& name, std::string_view home, const NameScope& scope,
              const FactBase& facts) {
  for (SymbolId owner = scope.enclosingClass; owner != 0; owner = facts.symbol(owner).parent) {
    if (hasMember(owner, name, facts)) return true;
  }
  const bool encloses = isWithinScope(scope.enclosingNamespace, home);
  return contains(scope.hiding, name) || anyOf(facts.symbolsNamed(name), [&](const Symbol* other) {
           return other->parent == 0 && other->kind != SymbolKind::Macro && other->scope != home &&
                  isWithinScope(scope.enclosingNamespace, other->scope) &&
                  (!encloses || isWithinScope(other->scope, home));
         });
}

std::string qualifierInNamespace(const Symbol& symbol, const NameScope& scope,
                                 const FactBase& facts) {
  if (scope.isCautious) return symbol.scope.empty() ? "::" : "::" + symbol.scope + "::";
  const bool visible = isWithinScope(scope.enclosingNamespace, symbol.scope) ||
                       contains(scope.usings, symbol.scope) ||
                       contains(scope.usings, symbol.qualifiedName());
  if (visible && !isHidden(symbol.name, symbol.scope, scope, facts)) return "";
  if (symbol.scope.empty()) return "::";
  const Symbol outer{.name = std::string(lastName(symbol.scope)),
                     .scope = std::string(scopeOf(symbol.scope))};
  return qualifierInNamespace(outer, scope, facts) + outer.name + "::";
}

}  // namespace

std::vector<NamespaceBlock> blocksAround(const std::string& file, Offset offset,
                                         const FactBase& facts) {
  std::vector<NamespaceBlock> blocks;
  if (const FileFacts* known = facts.file(file)) blocks = known->namespaces;
  std::erase_if(blocks, [&](const NamespaceBlock& block) {
    return offset <= block.extent.begin || offset >= block.extent.end;
  });
  return blocks;
}

bool isAnonymous(const NamespaceBlock& block, const SourceText& text) {
  return isAnonymousNamespaceAt(text, text.indexAt(block.extent.begin));
}

bool isImportedBy(const UsingDirective& directive, const Symbol& symbol) {
  return isWithinScope(symbol.qualifiedName(), directive.name);
}

bool reliesOn(const UsingDirective& directive, const FunctionFacts& code, const Use& use,
              const Evidence& evidence) {
  const Symbol& used = evidence.symbol(use.symbol);
  if (use.symbol == 0 || used.parent != 0 || !isImportedBy(directive, used) ||
      isWithinScope(code.enclosingNamespace, directive.name))
    return false;
  if (use.traits.isImplicit || use.traits.inMacroBody) return true;
  const WrittenName written = writtenNameAtOffset(evidence.text(code.file), use.name.begin);
  const bool isSpelledOut =
      used.kind == SymbolKind::Namespace && used.qualifiedName() == directive.name;
  return !written.isQualified() && !isSpelledOut;
}

std::vector<Span> aliasesImportedBy(const UsingDirective& directive, const FunctionFacts& code,
                                    const SourceText& text, const FactBase& facts) {
  const std::string_view name = lastName(directive.name);
  if (text[text.indexAt(directive.span.begin) + 1] == "namespace" ||
      directive.span.end > code.extent.begin || contains(code.locals, name) ||
      anyOf(code.parameters, [&](const Parameter& one) { return one.name == name; }))
    return {};
  std::vector<Span> spans;
  for (const Token& token : text.tokensIn(code.extent)) {
    const auto namesItsSymbol = [&](const Use& use) {
      return use.name == token.span() && facts.symbol(use.symbol).name == name;
    };
    if (token == name && token.offset != code.nameOffset && !token.inDirective &&
        startsLookupAt(text, text.indexAt(token.offset)) && !anyOf(code.uses, namesItsSymbol))
      spans.push_back(token.span());
  }
  return spans;
}

NameScope scopeAt(const std::string& file, Offset offset, SymbolId enclosingClass,
                  const Evidence& evidence) {
  const auto namespaceAt = [&](Offset at) {
    const auto blocks = blocksAround(file, at, evidence.facts);
    return blocks.empty() ? std::string() : blocks.back().name;
  };
  NameScope scope{enclosingClass, enclosingClass != 0
                                      ? namespaceOf(evidence.symbol(enclosingClass), evidence.facts)
                                      : namespaceAt(offset)};
  if (const FileFacts* known = evidence.facts.file(file)) {
    for (const UsingDirective& directive : known->usings) {
      if (directive.span.begin < offset &&
          isWithinScope(scope.enclosingNamespace, namespaceAt(directive.span.begin))) {
        scope.usings.push_back(directive.name);
      }
    }
  }
  return scope;
}

std::string qualifierFor(const Symbol& symbol, const NameScope& scope, const FactBase& facts) {
  const bool shadowed = contains(scope.hiding, symbol.name);
  for (SymbolId owner = scope.enclosingClass; owner != 0 && !shadowed;
       owner = facts.symbol(owner).parent) {
    if (owner == symbol.id || owner == symbol.parent) return "";
    const ClassFacts* known = facts.classFacts(owner);
    const bool redeclares = known != nullptr && anyOf(known->members, [&](SymbolId id) {
                              return facts.symbol(id).name == symbol.name;
                            });
    const bool isBase =
        !scope.isCautious && !symbol.traits.isTemplate && facts.isSameOrDerived(owner, symbol.id);
    if (!redeclares && (isBase || facts.isSameOrDerived(owner, symbol.parent))) return "";
    if (hasMember(owner, symbol.name, facts)) break;
  }
  if (symbol.parent != 0) return spell(facts.symbol(symbol.parent), scope, facts) + "::";
  return qualifierInNamespace(symbol, scope, facts);
}

std::string spell(const Symbol& symbol, const NameScope& scope, const FactBase& facts) {
  return qualifierFor(symbol, scope, facts) + symbol.name;
}

}  // namespace rehome
