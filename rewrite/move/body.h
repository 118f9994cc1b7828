#pragma once

#include "rewrite/edit/layout.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/rewriter.h"
#include "static_checks/move/move.h"

namespace rehome {

struct MovedScopes {
  NameScope result;  ///< Where the return type is looked up.
  NameScope rest;
  bool namesThisInCaptures = false;  ///< From C++20 on, [=] is not to capture it.
  std::vector<SymbolId> travelling;  ///< A file's own declarations that are put beside the text.
};

/// Registers how each name in a declaration of the method is spelled in the target: the receiver
/// becomes `this`, `this` becomes the host parameter, and other names gain what qualifier they
/// need.
void rewriteNames(const Move& move, const FunctionFacts& part, const FunctionLayout& layout,
                  const MovedScopes& scopes, const Evidence& evidence, Rewriter& rewriter,
                  Plan& plan);

}  // namespace rehome
