#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rewrite/edit/qualifier.h"
#include "rewrite/move/spelling.h"
#include "rewrite/rewriter.h"
#include "static_checks/move/move.h"

namespace rehome {

/// Writes calls of the moved method as one function has to spell them.
class CallWriter {
 public:
  /// `callersMove` is given if that function moves too.
  CallWriter(const Move& move, const FunctionFacts& caller, NameScope scope,
             const Evidence& evidence, const Move* callersMove = nullptr);

  /// What stands before the name, such as `address.`, `tank->` or `Text::`. Without a `host`, the
  /// call was on the `this` of a caller that moves too.
  Text prefix(const std::optional<Expression>& host, const Expression& target,
              const CallSite& site) const;
  /// The arguments that the move adds in front.
  std::vector<Text> addedArguments(const std::optional<Expression>& host,
                                   const CallSite& site) const;

  /// Registers the rewriting of one reference. The writer must outlive the rendering.
  void rewrite(const CallSite& site, Rewriter& rewriter, Plan& plan) const;

 private:
  bool isShadowed(const std::string& name) const;
  Text accessTo(const Expression& object, const std::string& member) const;
  std::string qualifierOfHidden(const Symbol& member, const CallSite& site) const;
  Text memberOf(const std::optional<Expression>& host, SymbolId id, const CallSite& site) const;
  std::string qualifierOfExpression() const;
  Text name(const Use& use, const Rewriter& rewriter) const;
  Expression targetOf(const Call& call, const Rewriter& rewriter) const;
  Text renderCall(const CallSite& site, const Rewriter& rewriter) const;

  const Move& move_;
  const FunctionFacts& caller_;
  NameScope scope_;
  const Evidence& evidence_;
  const Move* callersMove_;
};

}  // namespace rehome
