#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "index/body_facts.h"
#include "index/clang/analysis/closures.h"
#include "index/clang/analysis/ownership.h"
#include "index/clang/analysis/pointer_flow.h"
#include "index/clang/macros.h"
#include "index/clang/symbol_table.h"
#include "index/clang/type_speller.h"

namespace rehome::clang {

/// The types that the local variables of templates have in this unit's instantiations.
class InstantiatedTypes {
 public:
  explicit InstantiatedTypes(TranslationUnit& unit) : unit_(unit) {}

  const std::vector<CXType>& of(CXCursor variable);

 private:
  TranslationUnit& unit_;
  bool isRead_ = false;
  std::map<std::pair<CXFile, Offset>, std::vector<CXType>> types_;
};

/// What the readers of one unit's bodies share.
struct BodyContext {
  TranslationUnit& unit;
  SymbolTable& symbols;
  InactiveMacros inactiveMacros;
  InstantiatedTypes instantiated{unit};
  PointerFlow flow;
  Ownership ownership;
  CursorMap<bool> learnsItsPlace;  ///< For functions and classes, by their defaults.
  ClosureTests closureTests;
  /// For a header and a file that needs it, whether another configuration may take another header.
  std::map<std::pair<CXFile, CXFile>, bool> chosenHeaders;
  /// For each class with a bit-field or a packed field, which of its fields are such.
  std::optional<std::vector<std::vector<bool>>> unbindableFields;
  std::map<CXFile, std::vector<Span>> skipped;

  /// What #if leaves out of the file. libclang searches the whole unit for each answer.
  const std::vector<Span>& skippedIn(CXFile file) {
    const auto [entry, isNew] = skipped.try_emplace(file);
    if (isNew) entry->second = unit.skippedRanges(file);
    return entry->second;
  }
};

/// Nothing for a declaration without statements. `macros` are the file's, in the order of the text.
std::optional<BodyFacts> readBody(CXCursor declaration, std::span<const MacroUse> macros,
                                  BodyContext& context);

/// Fills in `locals` and `uses`, for which the blocks must be known.
void readLocals(const Tree& tree, TypeSpeller& speller, BodyContext& context, BodyFacts& body);

/// `macros` are the file's.
std::vector<Literal> readLiterals(const Tree& tree, const SourceText& text,
                                  std::span<const MacroUse> macros);

std::vector<PlaceDefault> readPlaceDefaults(const Tree& tree, BodyContext& context);

/// The fields of a class and of its bases, in their order. Those of a template's instance too.
std::vector<CXCursor> fieldsWithin(CXType type);

/// True if a name of `auto [a, b] = object;` may stand for a bit-field or a packed field.
bool mayBindBitField(const Node& binding, BodyContext& context);

/// True if what the parse shows of the variable's type or life may not hold in another
/// configuration.
bool dependsOnConfiguration(CXCursor variable, BodyContext& context);

/// The same for the type alone of a number that is declared `auto`.
bool mayDeduceAnotherNumber(CXCursor variable, BodyContext& context);

VariableFacts readVariable(CXCursor declaration, BodyContext& context);

/// A type as literals and variables record it.
std::string builtInNameOf(CXType type);

}  // namespace rehome::clang
