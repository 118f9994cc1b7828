#pragma once

#include "index/clang/cursor_tree.h"
#include "index/clang/symbol_table.h"

namespace rehome::clang {

/// The call whose callee the name is, or null.
const Node* callOf(const Node& name);

/// Finds a call's receiver and arguments in the text. `use` describes the callee's name.
Call readCall(const Node& name, const Use& use, const SourceText& text, SymbolTable& symbols);

/// An argument or a returned value, whose text is the span.
Operand readOperand(const Node& node, Span span, const SourceText& text, SymbolTable& symbols);

/// See UseTraits::isPassedOn.
bool isPassedOn(const Node& name);

}  // namespace rehome::clang
