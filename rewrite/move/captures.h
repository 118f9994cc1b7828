#pragma once

#include "rewrite/move/body.h"

namespace rehome {

/// Makes a lambda of the moved body capture what its text then needs: the new `this`, and the host.
void rewriteCaptures(const Move& move, const FunctionFacts& part, Span lambda,
                     const MovedScopes& scopes, const FactBase& facts, Rewriter& rewriter);

}  // namespace rehome
