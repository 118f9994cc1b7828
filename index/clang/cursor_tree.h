// A declaration's cursors as a tree that can be climbed, and what its expressions do.
#pragma once

#include <deque>
#include <vector>

#include "index/clang/clang.h"

namespace rehome::clang {

struct Node {
  CXCursor cursor{};
  const Node* parent = nullptr;
  std::vector<const Node*> children;

  bool is(CXCursorKind kind) const { return cursor.kind == kind; }
  bool isExpression() const { return clang_isExpression(cursor.kind) != 0; }
  bool isUnary(CXUnaryOperatorKind kind) const;
  /// A call of the overloaded operator or the method of that name.
  bool calls(std::string_view name) const;
  CXCursor referenced() const { return clang_getCursorReferenced(cursor); }
  CXType type() const { return canonicalTypeOf(cursor); }
  /// Its first child that is an expression, or null.
  const Node* operand() const;
};

class Tree {
 public:
  explicit Tree(CXCursor root);

  const Node& root() const { return nodes_.front(); }
  /// Parents before their children, in the order of the text.
  const std::deque<Node>& nodes() const { return nodes_; }
  /// A function's compound or try statement, or null.
  const Node* body() const;

 private:
  std::deque<Node> nodes_;
};

/// Looks down through what the compiler put around an expression.
const Node& withoutImplicit(const Node& node);
/// Looks down through that, through parentheses and through implicit copies.
const Node& essenceOf(const Node& node);
/// The outermost of the implicit nodes and parentheses around it.
const Node& outermostOf(const Node& node);

/// True for a constructor call that has no text of its own.
bool isImplicitConstruction(const Node& node);
/// True for a built-in assignment, increment or decrement.
bool assigns(const Node& node);
/// The class of a value of this type, or of its elements; else the null cursor.
CXCursor classOfObject(CXType type);
bool isScalar(CXType type);
bool isArrayType(CXType type);
bool isSmartPointer(CXType type);
bool isOnThis(const Node& member);

/// False only if the code would mean the same with the object const.
bool mayMutate(const Node& object);

struct Consumption {
  Role role = Role::Other;
  const Node* outer = nullptr;
  bool mutatesPointee = false;
  bool isValueRead = false;
};
/// What the code around a variable, a field or `this` does with it.
Consumption consumptionOf(const Node& name);

/// True if the node is in a branch, a loop's body, a lambda or an unevaluated operand.
bool isConditional(const Node& node);

}  // namespace rehome::clang
