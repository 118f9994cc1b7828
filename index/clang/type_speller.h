// Gives a type a name that a person would write, also where the source says `auto`.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "index/body_facts.h"
#include "index/clang/cursor_tree.h"
#include "index/clang/symbol_table.h"

namespace rehome::clang {

class TypeSpeller {
 public:
  /// For the types in one function.
  TypeSpeller(const Tree& function, SymbolTable& symbols);

  /// `declaration` is what has the type: a variable, a function, or an expression.
  SpelledType describe(CXType type, CXCursor declaration);

 private:
  struct Spelling {
    std::string text;
    std::vector<SymbolId> named;
    bool isAsWritten = false;
  };

  std::optional<Spelling> spell(CXType type, CXCursor declaration, int depth);
  std::optional<Spelling> asWritten(CXType type, CXCursor declaration);
  std::optional<Spelling> fromInitialiser(CXType type, CXCursor declaration, int depth);
  std::optional<Spelling> asResultOf(const Node& call, int depth);
  std::optional<Spelling> canonically(CXType type);
  bool collectNames(CXType type, std::vector<SymbolId>& named);
  bool isUsable(const std::string& text) const;

  SymbolTable& symbols_;
  std::set<std::string, std::less<>> localNames_;
  bool hasUsingDirective_ = false;
};

}  // namespace rehome::clang
