// What one use of a local variable does with it, or asks about it.
#pragma once

#include "index/clang/cursor_tree.h"
#include "index/syntax/source_text.h"

namespace rehome::clang {

/// Refines mayMutate for reads that the tree shows without a conversion, as in a template.
bool mayChange(const Node& name, int depth = 0);

/// True for the `b` of `decltype(auto) c = b;`, and for what such a lambda returns.
bool decidesDeducedType(const Node& name, const SourceText& text);

bool isAlignmentAsked(const Node& name, const SourceText& text);

}  // namespace rehome::clang
