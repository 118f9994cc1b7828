#pragma once

#include "rewrite/edit/layout.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/rewriter.h"
#include "static_checks/move/move.h"

namespace rehome {

struct MovedScopes {
  NameScope result;  ///< Where the return type is looked up.
  NameScope rest;
  bool namesThisInCaptures = false;  ///< `[=, this]`, which C++20 expects and older C++ rejects.
  std::vector<SymbolId> travelling;  ///< File-local dependencies that move with the text.
};

/// Registers how each name in a declaration of the method is spelled in the target: the receiver
/// becomes `this`, `this` becomes the host parameter, and other names gain what qualifier they
/// need.
void rewriteNames(const Move& move, const FunctionFacts& part, const FunctionLayout& layout,
                  const MovedScopes& scopes, const Evidence& evidence, Rewriter& rewriter,
                  Plan& plan);

}  // namespace rehome
