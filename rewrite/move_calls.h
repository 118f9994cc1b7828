#pragma once

#include <string>
#include <vector>

#include "rewrite/qualifier.h"
#include "rewrite/rewriter.h"
#include "static_checks/move.h"

namespace rehome {

/// An expression that denotes an object, or points to one.
struct Expression {
  Text text;
  Form form = Form::Postfix;
  bool innerIsPostfix = true;
  bool isPointer = false;
};

/// Writes calls of the moved method as one function has to spell them.
class CallWriter {
 public:
  CallWriter(const Move& move, const FunctionFacts& caller, NameScope scope,
             const Evidence& evidence);

  /// What stands before the name, such as `address.`, `tank->` or `Text::`.
  Text prefix(const Expression& host, const Expression& target,
              const std::string& wayToField) const;
  /// The arguments that the move adds in front.
  std::vector<Text> addedArguments(const Expression& host) const;

  /// Registers the rewriting of one reference. The writer must outlive the rendering.
  void rewrite(const CallSite& site, Rewriter& rewriter, Plan& plan) const;

 private:
  bool isInMovedBody() const { return caller_.symbol == move_.method->id; }
  bool isShadowed(const std::string& name) const;
  Text accessTo(const Expression& object, const std::string& member) const;
  Text name(const Use& use, const Rewriter& rewriter) const;
  Expression targetOf(const Call& call, const Rewriter& rewriter) const;
  Text renderCall(const CallSite& site, const Rewriter& rewriter) const;

  const Move& move_;
  const FunctionFacts& caller_;
  NameScope scope_;
  const Evidence& evidence_;
};

/// True if the function writes `this->` before every member.
bool spellsOutThis(const FunctionFacts& function);

}  // namespace rehome
