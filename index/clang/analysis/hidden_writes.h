// The ways in which code may change an object without an assignment that names it.
#pragma once

#include "index/clang/cursor_tree.h"
#include "index/facts.h"

namespace rehome::clang {

/// True for a callee whose facts do not say what it does to which class: a library's function, one
/// that the compiler writes, a template, a generic lambda, or one that is not resolved yet.
bool isOpaque(CXCursor callee);

/// The pointer to an object whose bytes the node lays open to writing: `this` in
/// `memset(this, 0, n)`, `new (this) T` or `(char*)this`. Else null.
const Node* objectExposedBy(const Node& node);

/// What the node casts const away from, as `(Tank*)this` or `const_cast<int&>(rate_)` may. Else an
/// invalid type. Characters do not count, since C functions often ask for a `char*`.
CXType typeLosingConst(const Node& cast);

/// Gives a use all the writes that its type allows. `p->n` cannot change `p` itself.
void assumeWritten(const Node& node, Use& use);

}  // namespace rehome::clang
