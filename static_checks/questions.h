// Questions about the facts that several checks, and the planners, ask.
#pragma once

#include <string>
#include <vector>

#include <optional>
#include <string_view>
#include "static_checks/evidence.h"

namespace rehome {

/// Whether code with the rights of class `from` may name the member. `objectClass` is the class of
/// the object that it is named through, or 0.
bool canAccess(const Symbol& member, SymbolId from, SymbolId objectClass, const FactBase& facts);

/// The class's members of that name; if it declares none, those that it inherits.
std::vector<const Symbol*> membersNamed(SymbolId owner, std::string_view name,
                                        const FactBase& facts);

/// True if the function has a parameter or a local of that name.
bool hasVariableNamed(const FunctionFacts& function, std::string_view name);

/// False if no code in the file, or at that place of it, may name the member, which is not public.
bool mayHaveAccess(const CatalogueFile& file, const Symbol& member, const Evidence& evidence,
                   std::optional<Offset> place = std::nullopt);

/// The macros whose arguments hold the offset, outermost first.
std::vector<const MacroUse*> macrosAround(const std::string& file, Offset offset,
                                          const FactBase& facts);

/// The names in the type of a field, or in the result of a method.
std::vector<const Use*> usesInTypeOf(const Symbol& member, const FactBase& facts);

/// What other code must name to write that type. For `struct Size {...} size_;` it is Size alone.
std::vector<SymbolId> namesInTypeOf(const Symbol& member, const FactBase& facts);

/// The namespace in which a symbol, or its outermost class, is declared.
std::string namespaceOf(const Symbol& symbol, const FactBase& facts);

/// The first thing used in the span of which each translation unit has its own copy, such as
/// `static int count;`. Null if there is none.
const Symbol* perUnitStateIn(const FunctionFacts& code, Span span, const Evidence& evidence);

/// True for `&variable`, and for any use of an array but to take an element or its size, to loop
/// over it, or to pass it as a string.
bool mayKeepAddress(const FunctionFacts& code, const Use& use, const Evidence& evidence);

/// For one without a name, where its type begins.
Place nameOfParameter(const FunctionFacts& code, std::size_t index, const Evidence& evidence);

/// True for a field that is declared `mutable`.
bool isMutable(const Symbol& field, const Evidence& evidence);

bool isInLambda(const FunctionFacts& function, Offset offset);

/// True if `class Name;` before the class `user` would declare the symbol.
bool canForwardDeclare(const Symbol& symbol, const Symbol& user);

/// True if `file` includes the symbol's header, or could without a cycle.
bool canInclude(const std::string& file, const Symbol& symbol, const Evidence& evidence);

}  // namespace rehome
