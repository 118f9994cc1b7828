// Spells a name with as little qualification as lookup needs. Verification checks the result.
#pragma once

#include <string>
#include <vector>

#include "static_checks/questions.h"

namespace rehome {

/// What unqualified lookup sees at some point.
struct NameScope {
  SymbolId enclosingClass = 0;
  std::string enclosingNamespace;
  std::vector<std::string> usings;  ///< Namespaces and single entities.
  std::vector<std::string> hiding;  ///< Names that stand for something else there.
  /// Names everything outside the class from the global namespace.
  bool isCautious = false;
};

/// The scope at an offset of a file, inside the class (or 0).
NameScope scopeAt(const std::string& file, Offset offset, SymbolId enclosingClass,
                  const Evidence& evidence);

/// What must stand before the symbol's name, such as "ns::Class::"; often nothing.
std::string qualifierFor(const Symbol& symbol, const NameScope& scope, const FactBase& facts);

std::string spell(const Symbol& symbol, const NameScope& scope, const FactBase& facts);

/// The namespace blocks around an offset, outermost first.
std::vector<NamespaceBlock> blocksAround(const std::string& file, Offset offset,
                                         const FactBase& facts);

bool isAnonymous(const NamespaceBlock& block, const SourceText& text);

bool isImportedBy(const UsingDirective& directive, const Symbol& symbol);
/// True if the name, or the operator, may be found only through that `using` line.
bool reliesOn(const UsingDirective& directive, const FunctionFacts& code, const Use& use,
              const Evidence& evidence);
/// Where the code names an alias that the line imports, as `using std::string` does. No Use has
/// that symbol, since libclang gives only the class behind it.
std::vector<Span> aliasesImportedBy(const UsingDirective& directive, const FunctionFacts& code,
                                    const SourceText& text, const FactBase& facts);

}  // namespace rehome
