// How moved code names its old host, and its new class's members.
#pragma once

#include <string_view>

#include <string>
#include "rewrite/edit/qualifier.h"
#include "rewrite/text.h"
#include "static_checks/move/move.h"

namespace rehome {

/// An expression that denotes an object, or points to one.
struct Expression {
  Text text;
  Form form = Form::Postfix;
  bool innerIsPostfix = true;
  bool isPointer = false;
};

inline Expression thisExpression() { return {"this", Form::This, true, true}; }

/// True if the function writes `this->` before every member.
bool spellsOutThis(const FunctionFacts& function);

/// What must stand before a name that the target gets, in code outside it: `Text::` or `text::`.
std::string qualifierInTarget(const Move& move, const std::string& name, const NameScope& scope,
                              const FactBase& facts);

class MovedSpelling {
 public:
  /// `part` is one of the method's declarations.
  MovedSpelling(const Move& move, const FunctionFacts& part, const FactBase& facts)
      : move_(move), part_(part), facts_(facts) {}

  /// True if a local variable or a parameter has the name.
  bool isShadowed(std::string_view name) const;
  /// One of the target's members, without the parentheses of a call.
  Text ownName(const Symbol& own, Equivalent::Reason reason) const;
  /// The host parameter, or the back reference to the host.
  Expression host() const;
  /// The same with its dot or arrow.
  Text hostAccess() const;
  /// One of the host's fields or getters as the moved body spells it: `rate`, `host.rate()` or
  /// `rate_`.
  Text hostMember(const Symbol& member) const;

 private:
  const Move& move_;
  const FunctionFacts& part_;
  const FactBase& facts_;
};

}  // namespace rehome
