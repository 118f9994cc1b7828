// Whether a program can tell two lambdas of the same text apart. Each has a type of its own, and so
// gets its own instance of a template:
//
//   template <class F> int calls(F) { static int n = 0; return ++n; }
#pragma once

#include "index/clang/cursor_tree.h"

namespace rehome::clang {

/// True for a member of a lambda, and for an instance of a template that was made for a lambda.
bool isMadeForClosure(CXCursor declaration);

/// A lambda may be called, copied, given to a library, and given to the project's templates if they
/// do no more than that and have no static variable.
class ClosureTests {
 public:
  /// True if the node, without its operands, may do anything else with a lambda.
  bool isAt(const Node& node);

 private:
  bool isInCallee(CXCursor function);

  CursorMap<bool> known_;
  int depth_ = 0;
};

}  // namespace rehome::clang
