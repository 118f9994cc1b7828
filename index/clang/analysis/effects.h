#pragma once

#include "index/clang/cursor_tree.h"

namespace rehome::clang {

/// True for a built-in such as `__atomic_fetch_add(p, 1, order)`, which is no call. libclang shows
/// only its operands, so it is taken to write through them.
bool isBuiltInOnPointer(const Node& node);

/// Judges what code can do, from the bodies that the unit sees.
class Effects {
 public:
  /// What a call does, apart from its arguments.
  Effect ofFunction(CXCursor function);
  Effect ofExpression(const Node& expression);
  /// True if evaluating it could change a local variable of the enclosing function.
  static bool writesLocals(const Node& expression);

  /// What the node itself does, without its operands.
  Effect ofNode(const Node& node, bool localsArePrivate);
  /// What the end of an object's life does.
  Effect ofDestroying(CXType type);
  /// False for a `throw`, and for a call that may throw or end the program. Failed assertions and
  /// failed allocations do not count.
  bool surelyCompletes(const Node& node);

 private:
  /// What a constructor does to make, or to copy, the fields and bases that it does not name.
  Effect ofMakingParts(CXCursor constructor);
  Effect ofMakingParts(CXCursor owner, bool copies);

  CursorMap<Effect> known_;
  CursorMap<Effect> makingParts_;
  CursorMap<Effect> copyingParts_;
  CursorMap<bool> returns_;
  int depth_ = 0;
};

}  // namespace rehome::clang
