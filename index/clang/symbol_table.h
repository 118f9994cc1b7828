#pragma once

#include <map>
#include <vector>

#include "index/clang/analysis/effects.h"
#include "index/clang/clang.h"

namespace rehome::clang {

/// The scope's qualified name, without anonymous and inline namespaces or unscoped enums.
std::string scopeName(CXCursor scope);

bool isOfStandardLibrary(CXCursor declaration);
std::vector<std::string> parameterTypesOf(CXCursor function);
/// True for a class that runs no code to be copied or destroyed.
bool isPlainData(CXCursor owner);

/// Describes each declaration of a unit once.
class SymbolTable {
 public:
  explicit SymbolTable(TranslationUnit& unit) : unit_(unit) {}

  /// 0 for a local entity.
  SymbolId idOf(CXCursor declaration);
  /// The class that a value, a reference or a pointer of this type gives access to.
  SymbolId classOf(CXType type);
  TypeFacts describe(CXType type);
  Effects& effects() { return effects_; }
  /// For TypeSpeller: what it has found of each bare type, since that reads all of a class's
  /// members.
  std::map<const void*, SpelledType>& natures() { return natures_; }

  std::vector<Symbol> sorted() &&;

 private:
  void fill(Symbol& symbol, CXCursor declaration);
  SymbolTraits traitsOf(CXCursor declaration, const Symbol& symbol);
  bool isExported(CXCursor declaration);
  SymbolId fieldReturnedBy(CXCursor method);

  TranslationUnit& unit_;
  Effects effects_;
  std::map<const void*, SpelledType> natures_;
  CursorMap<SymbolId> ids_;
  std::map<SymbolId, Symbol> symbols_;
};

}  // namespace rehome::clang
